// Times a copy on the device, CUB's prefix sum and CUB's radix sort of as many random ints as the first argument says,
// and copies of as many as the second says from and to pinned memory.
// Prints the device's name, then a line "NAME MILLISECONDS" for each: the median, with storage allocated beforehand.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <vector>

static void check(cudaError_t status)
{
    if (status != cudaSuccess) {
        std::printf("%s\n", cudaGetErrorString(status));
        std::exit(1);
    }
}

static __global__ void fill(int *values, int count)
{
    unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned long long mixed = index * 0x9E3779B97F4A7C15ull;
    if (index < (unsigned)count)
        values[index] = (int)((mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9ull >> 32);
}

template <typename Action> static void report(const char *name, int *values, int count, Action action)
{
    std::vector<double> times;
    for (int run = 0; run < 11; run++) {
        fill<<<(count + 255) / 256, 256>>>(values, count);
        check(cudaGetLastError());
        check(cudaDeviceSynchronize());
        auto start = std::chrono::steady_clock::now();
        check(action());
        check(cudaDeviceSynchronize());
        times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    std::sort(times.begin(), times.end());
    std::printf("%s %f\n", name, times[times.size() / 2]);
}

int main(int argc, char **argv)
{
    int count = argc == 3 ? std::atoi(argv[1]) : 0;
    int pinned_count = argc == 3 ? std::atoi(argv[2]) : 0;
    if (pinned_count <= 0 || count < pinned_count) {
        std::printf("the arguments are the numbers of resident and of pinned elements, which are no more\n");
        return 2;
    }
    cudaDeviceProp device;
    check(cudaGetDeviceProperties(&device, 0));
    std::printf("%s\n", device.name);

    size_t bytes = sizeof(int) * count, scan_bytes = 0, sort_bytes = 0;
    int *values, *spare;
    char *storage;
    check(cudaMalloc(&values, bytes));
    check(cudaMalloc(&spare, bytes));
    cub::DoubleBuffer<int> keys(values, spare);
    check(cub::DeviceScan::InclusiveSum(nullptr, scan_bytes, values, values, count));
    check(cub::DeviceRadixSort::SortKeys(nullptr, sort_bytes, keys, count));
    check(cudaMalloc(&storage, std::max(scan_bytes, sort_bytes)));

    report("copy", values, count, [&] { return cudaMemcpy(spare, values, bytes, cudaMemcpyDeviceToDevice); });
    report("scan", values, count,
           [&] { return cub::DeviceScan::InclusiveSum(storage, scan_bytes, values, values, count); });
    report("sort", values, count, [&] {
        keys.selector = 0;
        return cub::DeviceRadixSort::SortKeys(storage, sort_bytes, keys, count);
    });

    size_t pinned_bytes = sizeof(int) * pinned_count;
    int *pinned;
    check(cudaMallocHost(&pinned, pinned_bytes));
    report("download", values, count, [&] { return cudaMemcpy(pinned, values, pinned_bytes, cudaMemcpyDeviceToHost); });
    report("upload", values, count, [&] { return cudaMemcpy(values, pinned, pinned_bytes, cudaMemcpyHostToDevice); });
    return 0;
}
