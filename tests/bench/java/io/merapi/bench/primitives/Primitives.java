package io.merapi.bench.primitives;

import io.merapi.CounterRandom;
import io.merapi.Device;
import io.merapi.Kernel;
import io.merapi.Parallel;
import io.merapi.Resident;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Times Parallel's operations beside their peers. Arguments: a divisor of the sizes, then rows; none means all. */
public final class Primitives {
    private static final List<String> ROWS_BESIDE_CUDA = List.of("dot", "prefix-sum", "sort");
    private static final List<String> ROWS = List.of("dot", "prefix-sum", "sort", "pinned", "launch", "heap-sort");
    private static final int RESIDENT_SIZE = 256 << 20;
    private static final int HEAP_SIZE = 64 << 20;
    private static final int LAUNCH_SIZE = 1024;
    private static final int LAUNCHES = 20_000;
    private static final int DOTS = 101;
    private static final String BEFORE_THE_JIT = "The same before the JIT has compiled the launch";
    /** Brief, but with as many launches on a GPU as the full size. */
    private static final int WARM_UP_SIZE = 1 << 21;
    /** The time of what runs at 85% of its peer's rate. */
    private static final double NEARLY_THE_RATE = 1 / 0.85;

    private final Device device = Device.best();
    private final int divisor;
    private final int size;
    private final int heapSize;
    private final List<Row> rows = new ArrayList<>();
    private CudaPeer cuda;

    private Primitives(int divisor) {
        this.divisor = divisor;
        size = RESIDENT_SIZE / divisor;
        heapSize = HEAP_SIZE / divisor;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        List<String> rows = arguments.length > 1 ? List.of(arguments).subList(1, arguments.length) : ROWS;
        if (arguments.length == 0 || !arguments[0].matches("[1-9]\\d{0,6}") || !ROWS.containsAll(rows)) {
            System.err.println("primitives: give a divisor of the sizes, then any of " + String.join(", ", ROWS));
            System.exit(2);
        }
        new Primitives(Integer.parseInt(arguments[0])).run(rows);
    }

    private void run(List<String> names) throws IOException, InterruptedException {
        System.out.println("\nPrimitives on " + device + "; medians of the time that the call takes.\n");
        List<String> besideCuda = names.stream().filter(ROWS_BESIDE_CUDA::contains).toList();
        if (!besideCuda.isEmpty() || names.contains("pinned")) {
            cuda = new CudaPeer(device);
            try (CudaPeer building = cuda) {
                besideCuda.forEach(this::measure);
                building.measure(size, heapSize);
            }
            if (!cuda.absence().isEmpty()) {
                System.out.println("CUDA's figures are not measured: " + cuda.absence() + "\n");
            }
        }
        // These depend on the host's cores and memory, which nvcc has left by now.
        names.stream().filter(name -> !besideCuda.contains(name)).forEach(this::measure);
        System.out.println(Row.HEADING);
        rows.forEach(System.out::println);
    }

    private void measure(String name) {
        switch (name) {
            case "dot" -> dot();
            case "prefix-sum" -> prefixSum();
            case "sort" -> sort();
            case "pinned" -> pinned();
            case "launch" -> launch();
            default -> heapSort();
        }
    }

    /** It reads as many bytes as a copy of one array reads and writes. */
    private void dot() {
        float[] a = new float[size];
        float[] b = new float[size];
        float[] result = new float[1];
        IntConsumer dot = length -> result[0] = Parallel.sumFloat(length, i -> a[i] * b[i]);
        double lambdaCopyMillis;
        double earlyMillis;
        double millis;
        Resident kept = device.keep(a, b);
        try (kept) {
            Parallel.forEach(size, i -> a[i] = new CounterRandom(1, i).nextFloat());
            lambdaCopyMillis = median(21, () -> {}, () -> Parallel.forEach(size, i -> b[i] = a[i]));
            Parallel.forEach(size, i -> b[i] = new CounterRandom(2, i).nextFloat());
            earlyMillis = median(DOTS, () -> {}, () -> dot.accept(size));
            for (int call = 0; call < LAUNCHES / divisor; call++) {
                dot.accept(Math.min(size, WARM_UP_SIZE));
            }
            millis = median(DOTS, () -> {}, () -> dot.accept(size));
        }
        double exact = IntStream.range(0, size).parallel().mapToDouble(i -> (double) a[i] * b[i]).sum();
        require(Math.abs(result[0] - exact) <= 2e-6 * exact, "the dot product");
        String peer = "cudaMemcpy of one array";
        DoubleSupplier copyMillis = () -> cuda.millis("copy");
        rows.add(new Row("Dot product of floats, resident", size, millis, peer, copyMillis, NEARLY_THE_RATE));
        rows.add(new Row(BEFORE_THE_JIT, size, earlyMillis, peer, copyMillis, Double.NaN));
        rows.add(new Row("A lambda that copies one array", size, lambdaCopyMillis, peer, copyMillis, Double.NaN));
    }

    private void prefixSum() {
        int[] sums = new int[size];
        double millis = onResidentInts(sums, 41, () -> Parallel.prefixSum(sums));
        require(IntStream.range(0, size).parallel().allMatch(i -> sums[i] - (i == 0 ? 0 : sums[i - 1]) == random(i)),
                "the prefix sum");
        rows.add(new Row("Prefix sum of ints, resident", size, millis, "CUB", () -> cuda.millis("scan"), 2.5));
    }

    private void sort() {
        int[] keys = new int[size];
        double millis = onResidentInts(keys, 11, () -> Parallel.sort(keys));
        require(IntStream.range(1, size).parallel().allMatch(i -> keys[i - 1] <= keys[i]), "the sort's order");
        require(IntStream.range(0, size).parallel().mapToLong(i -> mixed(keys[i]) - mixed(random(i))).sum() == 0,
                "the sort's keys");
        rows.add(new Row("Sort of ints, resident", size, millis, "CUB", () -> cuda.millis("sort"), 4));
    }

    private void pinned() {
        PinnedLaunches.Millis early = PinnedLaunches.onNewMemory(device, heapSize);
        PinnedLaunches.warmUp(device, LAUNCHES / divisor);
        PinnedLaunches.Millis millis = PinnedLaunches.onNewMemory(device, heapSize);
        addPinned("First launch that writes pinned ints", millis.writing(), early.writing(), "to", "download");
        addPinned("First launch that reads pinned ints", millis.reading(), early.reading(), "from", "upload");
    }

    private void addPinned(String name, double millis, double earlyMillis, String direction, String figure) {
        String peer = "cudaMemcpy " + direction + " pinned memory";
        DoubleSupplier copyMillis = () -> cuda.millis(figure);
        rows.add(new Row(name, heapSize, millis, peer, copyMillis, NEARLY_THE_RATE));
        rows.add(new Row(BEFORE_THE_JIT, heapSize, earlyMillis, peer, copyMillis, Double.NaN));
    }

    private void heapSort() {
        int[] unsorted = IntStream.range(0, heapSize).parallel().map(Primitives::random).toArray();
        int[] keys = new int[unsorted.length];
        Runnable reset = () -> System.arraycopy(unsorted, 0, keys, 0, keys.length);
        double peerMillis = median(3, reset, () -> Arrays.parallelSort(keys));
        int[] expected = keys.clone();
        double millis = median(7, reset, () -> Parallel.sort(keys));
        require(Arrays.equals(expected, keys), "the sort of a heap array");
        rows.add(new Row("Sort of a heap int[], with transfers", heapSize, millis, "Arrays.parallelSort",
                () -> peerMillis, 0.1));

        // An array that has not moved before is staged, where the one above is soon locked in place.
        int[][] fresh = new int[1][];
        double freshMillis = median(7, () -> fresh[0] = unsorted.clone(), () -> Parallel.sort(fresh[0]));
        require(Arrays.equals(expected, fresh[0]), "the sort of a new heap array");
        rows.add(new Row("The same, a new array each time", heapSize, freshMillis, "Arrays.parallelSort",
                () -> peerMillis, 0.1));
    }

    /** The two take turns, so that both meet the same noise. */
    private void launch() {
        int[] counts = new int[LAUNCH_SIZE];
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                counts[getGlobalId()]++;
            }
        };
        int launches = Math.max(LAUNCHES / divisor, 100);
        double[] lambdaMillis = new double[launches];
        double[] kernelMillis = new double[launches];
        Resident kept = device.keep(counts);
        try (kept) {
            for (int turn = 0; turn < launches; turn++) {
                lambdaMillis[turn] = millis(() -> Parallel.forEach(LAUNCH_SIZE, i -> counts[i]++));
                kernelMillis[turn] = millis(() -> kernel.execute(LAUNCH_SIZE));
            }
        }
        require(Arrays.stream(counts).allMatch(count -> count == 2 * launches), "the launches' count");
        rows.add(new Row("Launch of a lambda, resident", LAUNCH_SIZE, median(lambdaMillis), "a Kernel",
                () -> median(kernelMillis), 1.1));
    }

    private double onResidentInts(int[] array, int runs, Runnable action) {
        Resident kept = device.keep(array);
        try (kept) {
            return median(runs, () -> Parallel.forEach(array.length, i -> array[i] = random(i)), action);
        }
    }

    /** The same numbers as in cub_peer.cu. */
    static int random(int index) {
        return (int) (mixed(index) >>> 32);
    }

    private static long mixed(int value) {
        long spread = value * 0x9E3779B97F4A7C15L;
        return (spread ^ spread >>> 29) * 0xBF58476D1CE4E5B9L;
    }

    /** A first run, which builds the kernels, is not counted. */
    private static double median(int runs, Runnable reset, Runnable action) {
        double[] times = new double[runs + 1];
        for (int run = 0; run <= runs; run++) {
            reset.run();
            times[run] = millis(action);
        }
        return medianAfterFirst(times);
    }

    static double medianAfterFirst(double[] times) {
        return median(Arrays.copyOfRange(times, 1, times.length));
    }

    private static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }

    static double millis(Runnable action) {
        long start = System.nanoTime();
        action.run();
        return (System.nanoTime() - start) / 1e6;
    }

    static void require(boolean isRight, String subject) {
        if (!isRight) {
            System.err.println("primitives: " + subject + " is wrong");
            System.exit(1);
        }
    }
}
