package io.merapi.bench.group;

import io.merapi.Device;
import io.merapi.Execution;
import io.merapi.Parallel;
import io.merapi.Resident;
import java.util.Arrays;
import java.util.stream.IntStream;

/** One launch, from heap arrays to heap arrays. */
interface Task {
    Execution launch(Device device);

    /** Throws IllegalStateException unless the results are Java's. */
    Execution launchAndCheck(Device device);

    private static Execution require(boolean isRight, Execution done) {
        if (!isRight) {
            throw new IllegalStateException("a wrong result after " + done);
        }
        return done;
    }

    /** Bound by transfers, and in place. */
    final class Saxpy implements Task {
        private final float[] x;
        private final float[] y;

        Saxpy(int size) {
            x = new float[size];
            y = new float[size];
            IntStream.range(0, size).parallel().forEach(i -> x[i] = i % 1000);
        }

        Resident keepOn(Device device) {
            return device.keep(x, y);
        }

        @Override
        public Execution launch(Device device) {
            return Parallel.on(device).forEach(y.length, i -> y[i] += 2 * x[i]);
        }

        @Override
        public Execution launchAndCheck(Device device) {
            Arrays.fill(y, 1);
            Execution done = launch(device);
            return require(IntStream.range(0, y.length).parallel().allMatch(i -> y[i] == 1 + 2 * x[i]), done);
        }
    }

    /** Bound by arithmetic. */
    final class Hash implements Task {
        private static final int CHECKED_EVERY = 61;

        final int[] values;
        int rounds = 4096;

        Hash(int size) {
            values = new int[size];
        }

        private static int hash(int seed, int times) {
            int hash = seed;
            for (int round = 0; round < times; round++) {
                hash = (hash ^ hash >>> 15) * 0x2c1b3c6d + 1;
            }
            return hash;
        }

        @Override
        public Execution launch(Device device) {
            return Parallel.on(device).forEach(values.length, i -> values[i] = hash(i, rounds));
        }

        @Override
        public Execution launchAndCheck(Device device) {
            Arrays.fill(values, 0);
            Execution done = launch(device);
            return require(IntStream.range(0, values.length).parallel().filter(i -> i % CHECKED_EVERY == 0)
                    .allMatch(i -> values[i] == hash(i, rounds)), done);
        }
    }
}
