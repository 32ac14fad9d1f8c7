package io.merapi.bench.compiler;

import io.merapi.Device;
import java.io.IOException;
import java.net.URISyntaxException;

/**
 * The time that merapic takes for a generated kernel, beside one of a tenth the size. Neither is run, since a driver
 * needs minutes to build the larger.
 */
record TranslationGrowth(int methods, int rounds) implements Cost {
    @Override
    public Row measure(Device device) {
        try (GeneratedKernel large = new GeneratedKernel(methods);
                GeneratedKernel small = new GeneratedKernel(methods / 10)) {
            long[] nanoseconds = time(large);
            return new Row(large.size(), nanoseconds[0] / 1e6, Timing.steadyMs(nanoseconds), Double.NaN,
                    "a tenth of it", Timing.steadyMs(time(small)));
        } catch (IOException | URISyntaxException e) {
            throw new IllegalStateException(e.toString(), e);
        }
    }

    private long[] time(GeneratedKernel generated) throws IOException {
        long[] nanoseconds = new long[rounds];
        for (int round = 0; round < rounds; round++) {
            long began = System.nanoTime();
            generated.translate();
            nanoseconds[round] = System.nanoTime() - began;
        }
        return nanoseconds;
    }
}
