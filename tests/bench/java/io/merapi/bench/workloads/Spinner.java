package io.merapi.bench.workloads;

import com.aparapi.Kernel;

/** A kernel over two large arrays that runs for as long as its turns say. */
public final class Spinner extends Kernel {
    private final int[] seeds, results;
    private int turns = 1;

    public Spinner(int n) {
        seeds = new int[n];
        results = new int[n];
        Workload.forAll(n, i -> seeds[i] = Workload.hash(1, i));
    }

    public void setTurns(int turns) {
        this.turns = turns;
    }

    @Override
    public void run() {
        int i = getGlobalId();
        results[i] = spin(seeds[i]);
    }

    int spin(int seed) {
        int state = seed;
        for (int turn = 0; turn < turns; turn++) {
            state = (state ^ state >> 15) * 0x2C1B3C6D + turn;
        }
        return state;
    }

    /** Results of a launch with other turns do not pass. */
    public void check() {
        Workload.forSample(seeds.length, 256, i -> {
            if (results[i] != spin(seeds[i])) {
                throw new IllegalStateException("wrong result at element " + i);
            }
        });
    }
}
