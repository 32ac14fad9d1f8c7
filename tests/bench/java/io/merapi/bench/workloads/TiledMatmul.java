package io.merapi.bench.workloads;

import com.aparapi.Kernel;

/** The matrix product through tiles in local memory, with two barriers for each. */
final class TiledMatmul extends Product {
    private static final int TILE = 16;

    private final Body body = new Body(n, a, b, c);

    static final class Body extends Kernel {
        final int n;
        final float[] a, b, c;
        @Local final float[] tileA = new float[TILE * TILE];
        @Local final float[] tileB = new float[TILE * TILE];

        Body(int n, float[] a, float[] b, float[] c) {
            this.n = n;
            this.a = a;
            this.b = b;
            this.c = c;
        }

        @Override
        public void run() {
            int x = getGlobalId(0);
            int y = getGlobalId(1);
            int u = getLocalId(0);
            int v = getLocalId(1);
            float sum = 0;
            for (int t = 0; t < n; t += TILE) {
                tileA[v * TILE + u] = a[y * n + t + u];
                tileB[v * TILE + u] = b[(t + v) * n + x];
                localBarrier();
                for (int k = 0; k < TILE; k++) {
                    sum += tileA[v * TILE + k] * tileB[k * TILE + u];
                }
                localBarrier();
            }
            c[y * n + x] = sum;
        }
    }

    TiledMatmul(int n) {
        super(n);
    }

    @Override
    public Kernel kernel() {
        return body;
    }

    @Override
    public Grid grid() {
        return new Grid(n, n, TILE, TILE, Grid.Groups.FIXED);
    }

    @Override
    public String openCl() {
        return "#define TILE " + TILE + "\n" + """
                kernel void run(global const float *restrict a, global const float *restrict b,
                                global float *restrict c, int n) {
                    local float tile_a[TILE * TILE], tile_b[TILE * TILE];
                    int x = get_global_id(0), y = get_global_id(1), u = get_local_id(0), v = get_local_id(1);
                    float sum = 0;
                    for (int t = 0; t < n; t += TILE) {
                        tile_a[v * TILE + u] = a[y * n + t + u];
                        tile_b[v * TILE + u] = b[(t + v) * n + x];
                        barrier(CLK_LOCAL_MEM_FENCE);
                        for (int k = 0; k < TILE; k++)
                            sum += tile_a[v * TILE + k] * tile_b[k * TILE + u];
                        barrier(CLK_LOCAL_MEM_FENCE);
                    }
                    c[y * n + x] = sum;
                }""";
    }

    /** A stream has no barriers, so each of its elements is a whole group. */
    @Override
    public void runAsStream() {
        int tiles = n / TILE;
        items(tiles * tiles).forEach(group -> multiplyTile(group % tiles * TILE, group / tiles * TILE));
    }

    private void multiplyTile(int left, int top) {
        float[] tileA = new float[TILE * TILE];
        float[] tileB = new float[TILE * TILE];
        float[] sums = new float[TILE * TILE];
        for (int t = 0; t < n; t += TILE) {
            for (int v = 0; v < TILE; v++) {
                System.arraycopy(a, (top + v) * n + t, tileA, v * TILE, TILE);
                System.arraycopy(b, (t + v) * n + left, tileB, v * TILE, TILE);
            }
            for (int i = 0; i < sums.length; i++) {
                for (int k = 0; k < TILE; k++) {
                    sums[i] += tileA[i / TILE * TILE + k] * tileB[k * TILE + i % TILE];
                }
            }
        }
        for (int v = 0; v < TILE; v++) {
            System.arraycopy(sums, v * TILE, c, (top + v) * n + left, TILE);
        }
    }
}
