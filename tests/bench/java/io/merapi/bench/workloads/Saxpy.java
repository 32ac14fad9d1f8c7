package io.merapi.bench.workloads;

import com.aparapi.Kernel;
import java.util.List;

/** Next to no arithmetic, so the time is that of moving the arrays, or of the launch itself. */
final class Saxpy extends Workload {
    private final Body body;
    private final Grid grid;

    static final class Body extends Kernel {
        final float[] x, y;

        Body(int n) {
            x = new float[n];
            y = new float[n];
        }

        @Override
        public void run() {
            int i = getGlobalId();
            y[i] = .5f * x[i] + y[i];
        }
    }

    Saxpy(int n) {
        this(n, Grid.Groups.FREE);
    }

    Saxpy(int n, Grid.Groups groups) {
        body = new Body(n);
        grid = Grid.line(n, groups);
        randomize(body.x, 1);
    }

    @Override
    public Kernel kernel() {
        return body;
    }

    @Override
    public Grid grid() {
        return grid;
    }

    @Override
    public List<Operand> operands() {
        return List.of(Operand.in(body.x, 1), Operand.inOut(body.y, 1));
    }

    @Override
    public int size() {
        return body.x.length;
    }

    @Override
    public String openCl() {
        return """
                kernel void run(global const float *restrict x, global float *restrict y, int n) {
                    int i = get_global_id(0);
                    y[i] = .5f * x[i] + y[i];
                }""";
    }

    @Override
    public void runAsStream() {
        float[] x = body.x;
        float[] y = body.y;
        items(x.length).forEach(i -> y[i] = .5f * x[i] + y[i]);
    }

    @Override
    public void reset() {
        randomize(body.y, 2);
    }

    /** Halving is exact, so fusing changes nothing. */
    @Override
    public void check(boolean exactFloats) {
        forAll(size(), i -> requireClose(i, .5f * noise(1, i) + noise(2, i), body.y[i], 0));
    }
}
