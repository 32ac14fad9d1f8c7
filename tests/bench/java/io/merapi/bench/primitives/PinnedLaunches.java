package io.merapi.bench.primitives;

import io.merapi.Atomics;
import io.merapi.Device;
import io.merapi.Parallel;
import io.merapi.PinnedMemory;
import java.nio.IntBuffer;
import java.util.stream.IntStream;

/** Times the first launch that a piece of pinned memory meets, in each direction. */
final class PinnedLaunches {
    private static final int TURNS = 7;
    /** Brief, but too large for the route of small arrays. */
    private static final int WARM_UP_SIZE = 1 << 16;

    record Millis(double writing, double reading) {
    }

    private PinnedLaunches() {
    }

    /** Each turn has new memory. The uncounted first one builds the kernels. */
    static Millis onNewMemory(Device device, int size) {
        double[] writing = new double[TURNS + 1];
        double[] reading = new double[TURNS + 1];
        for (int turn = 0; turn <= TURNS; turn++) {
            try (PinnedMemory read = device.allocatePinned(size * Integer.BYTES);
                    PinnedMemory written = device.allocatePinned(size * Integer.BYTES)) {
                IntBuffer source = read.buffer().asIntBuffer();
                IntBuffer target = written.buffer().asIntBuffer();
                IntStream.range(0, size).parallel().forEach(i -> source.put(i, Primitives.random(i)));
                writing[turn] = Primitives.millis(() -> fill(target));
                Primitives.require(source.equals(target), "the filled pinned memory");
                source.put(size - 1, ~source.get(size - 1));
                reading[turn] = Primitives.millis(() -> requireWrongValues(source, 1));
            }
        }
        return new Millis(Primitives.medianAfterFirst(writing), Primitives.medianAfterFirst(reading));
    }

    /** Has the JIT compile both launches, on memory of its own. */
    static void warmUp(Device device, int launches) {
        try (PinnedMemory memory = device.allocatePinned(WARM_UP_SIZE * Integer.BYTES)) {
            IntBuffer values = memory.buffer().asIntBuffer();
            for (int launch = 0; launch < launches; launch += 2) {
                fill(values);
                requireWrongValues(values, 0);
            }
        }
    }

    private static void fill(IntBuffer target) {
        Parallel.forEach(target.capacity(), i -> target.put(i, Primitives.random(i)));
    }

    private static void requireWrongValues(IntBuffer source, int expected) {
        int[] wrong = new int[1];
        Parallel.forEach(source.capacity(), i -> {
            if (source.get(i) != Primitives.random(i)) {
                Atomics.add(wrong, 0, 1);
            }
        });
        Primitives.require(wrong[0] == expected, "the check of pinned memory");
    }
}
