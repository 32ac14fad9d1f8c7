package io.merapi.bench.workloads;

import com.aparapi.Kernel;
import java.util.List;

/** Scales a float[][], whose rows must be gathered and scattered. */
final class Rows extends Workload {
    private final Body body;

    static final class Body extends Kernel {
        final float[][] matrix;

        Body(int n) {
            matrix = new float[n][n];
        }

        @Override
        public void run() {
            int x = getGlobalId(0);
            int y = getGlobalId(1);
            matrix[y][x] = matrix[y][x] * .5f + 1;
        }
    }

    Rows(int n) {
        body = new Body(n);
    }

    @Override
    public Kernel kernel() {
        return body;
    }

    @Override
    public Grid grid() {
        return Grid.square(size());
    }

    @Override
    public List<Operand> operands() {
        return List.of(Operand.inOut(body.matrix, size()));
    }

    @Override
    public int size() {
        return body.matrix.length;
    }

    @Override
    public String openCl() {
        return """
                kernel void run(global float *matrix, int n) {
                    int i = get_global_id(1) * n + get_global_id(0);
                    matrix[i] = matrix[i] * .5f + 1;
                }""";
    }

    @Override
    public void runAsStream() {
        items(size()).forEach(y -> {
            float[] row = body.matrix[y];
            for (int x = 0; x < row.length; x++) {
                row[x] = row[x] * .5f + 1;
            }
        });
    }

    @Override
    public void reset() {
        int n = size();
        forAll(n * n, i -> body.matrix[i / n][i % n] = noise(1, i));
    }

    @Override
    public void check(boolean exactFloats) {
        int n = size();
        forAll(n * n, i -> requireClose(i, noise(1, i) * .5f + 1, body.matrix[i / n][i % n], 0));
    }
}
