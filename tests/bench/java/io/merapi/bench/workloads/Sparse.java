package io.merapi.bench.workloads;

import com.aparapi.Kernel;
import java.util.List;

/** A matrix in compressed rows times a vector. Its indices are data, so no check can be proved away. */
final class Sparse extends Workload {
    private static final int MEAN_ROW = 16;

    private final Body body;

    static final class Body extends Kernel {
        final int[] starts, columns;
        final float[] values, x, y;

        Body(int n) {
            starts = new int[n + 1];
            columns = new int[MEAN_ROW * n];
            values = new float[MEAN_ROW * n];
            x = new float[n];
            y = new float[n];
        }

        @Override
        public void run() {
            int row = getGlobalId();
            y[row] = dot(row);
        }

        float dot(int row) {
            float sum = 0;
            int end = starts[row + 1];
            for (int k = starts[row]; k < end; k++) {
                sum += values[k] * x[columns[k]];
            }
            return sum;
        }
    }

    Sparse(int n) {
        body = new Body(n);
        forAll(n + 1, row -> body.starts[row] = MEAN_ROW * row + (row % n == 0 ? 0 : hash(1, row) % MEAN_ROW));
        forAll(body.columns.length, k -> body.columns[k] = hash(2, k) % n);
        randomize(body.values, 3);
        randomize(body.x, 4);
    }

    @Override
    public Kernel kernel() {
        return body;
    }

    @Override
    public Grid grid() {
        return Grid.line(size());
    }

    @Override
    public List<Operand> operands() {
        return List.of(Operand.in(body.starts, 0), Operand.in(body.columns, 0), Operand.in(body.values, 0),
                Operand.in(body.x, 0), Operand.out(body.y, 0));
    }

    @Override
    public int size() {
        return body.y.length;
    }

    @Override
    public String openCl() {
        return """
                kernel void run(global const int *restrict starts, global const int *restrict columns,
                                global const float *restrict values, global const float *restrict x,
                                global float *restrict y, int n) {
                    int row = get_global_id(0), end = starts[row + 1];
                    float sum = 0;
                    for (int k = starts[row]; k < end; k++)
                        sum += values[k] * x[columns[k]];
                    y[row] = sum;
                }""";
    }

    @Override
    public void runAsStream() {
        items(size()).forEach(row -> body.y[row] = body.dot(row));
    }

    @Override
    public void reset() {
        spoil(body.y);
    }

    @Override
    public void check(boolean exactFloats) {
        forAll(size(), row -> requireClose(row, body.dot(row), body.y[row], exactFloats ? 0 : 2e-5f));
    }
}
