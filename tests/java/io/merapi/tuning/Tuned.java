package io.merapi.tuning;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.merapi.Device;
import io.merapi.Execution;
import io.merapi.Kernel;
import io.merapi.Range;
import io.merapi.internal.Report;
import io.merapi.internal.opencl.Outcome;
import io.merapi.language.support.Launches;
import io.merapi.language.support.Snapshot;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/** Launches a kernel, holds it to the thread pool's result, and tells what the launch made of it. */
final class Tuned {
    private Tuned() {
    }

    static Outcome.Ran launch(Supplier<? extends Kernel> factory, Range range) {
        Kernel expected = factory.get();
        expected.execute(Device.threadPool(), range);
        Kernel kernel = factory.get();
        Execution execution = Launches.launch(kernel, range);
        assertEquals(List.of(), Snapshot.of(kernel).differencesFrom(Snapshot.of(expected)));
        return ((Report) execution).costs();
    }

    static int[] ints(int length) {
        return new Random(length).ints(length).toArray();
    }

    static float[] floats(int length) {
        Random random = new Random(length);
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = random.nextFloat() - 0.5f;
        }
        return values;
    }
}
