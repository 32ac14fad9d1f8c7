// Größen: the hand-written kernels of OpenClKernelTest.
#define SCALED(x) \
    ((x) * FACTOR)

typedef float real;
typedef struct { int count; float weight; } Cell;

kernel void add(global int *target, global const int *source, int at) {
    target[at + get_global_id(0)] += SCALED(source[get_global_id(0)]);
}

kernel __attribute__((reqd_work_group_size(2, 1, 1)))
void mixed(global real *out, constant Cell *cells, global const uint2 *pairs, local real *row, real scale, uchar on) {
    size_t i = get_global_id(0);
    row[get_local_id(0)] = cells[i].count * cells[i].weight + pairs[i].y;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = on * scale * row[1 - get_local_id(0)];
}

kernel void by_value(float4 colour) {
}
