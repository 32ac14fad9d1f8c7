package io.merapi.bench.workloads;

import com.aparapi.Kernel;
import java.util.Arrays;
import java.util.List;

/** One group that does just enough to show that it ran. */
final class Empty extends Workload {
    private final Body body;

    static final class Body extends Kernel {
        final int[] marks;

        Body(int n) {
            marks = new int[n];
        }

        @Override
        public void run() {
            marks[getGlobalId()] = 1;
        }
    }

    Empty(int n) {
        body = new Body(n);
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
        return List.of(Operand.out(body.marks, 1));
    }

    @Override
    public int size() {
        return body.marks.length;
    }

    @Override
    public String openCl() {
        return "kernel void run(global int *marks, int n) { marks[get_global_id(0)] = 1; }";
    }

    @Override
    public void runAsStream() {
        items(size()).forEach(i -> body.marks[i] = 1);
    }

    @Override
    public void reset() {
        Arrays.fill(body.marks, 0);
    }

    @Override
    public void check(boolean exactFloats) {
        forAll(size(), i -> requireClose(i, 1, body.marks[i], 0));
    }
}
