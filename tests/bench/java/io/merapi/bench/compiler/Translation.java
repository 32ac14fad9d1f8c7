package io.merapi.bench.compiler;

import io.merapi.Device;
import io.merapi.Execution;
import io.merapi.Kernel;
import io.merapi.Range;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URLClassLoader;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * The time to translate a generated kernel, without the driver's build, and the size of its OpenCL C. Each round loads
 * the class anew, so that no plan is cached.
 */
record Translation(int methods, int rounds) implements Cost {
    @Override
    public Row measure(Device device) {
        try (GeneratedKernel generated = new GeneratedKernel(methods)) {
            long[] nanoseconds = new long[rounds];
            for (int round = 0; round < rounds; round++) {
                nanoseconds[round] = translateAndCheck(device, generated);
            }
            return new Row(generated.size(), nanoseconds[0] / 1e6, Timing.steadyMs(nanoseconds), Double.NaN, "",
                    Double.NaN);
        } catch (IOException | ReflectiveOperationException | URISyntaxException e) {
            throw new IllegalStateException(e.toString(), e);
        }
    }

    private static long translateAndCheck(Device device, GeneratedKernel generated)
            throws IOException, ReflectiveOperationException {
        try (URLClassLoader loader = generated.newLoader()) {
            Kernel kernel = (Kernel) loader.loadClass("Generated").getConstructor().newInstance();
            Execution done = kernel.execute(device, Range.of(GeneratedKernel.ITEMS));
            if (!done.device().equals(device) || done.translateTime().isZero()) {
                throw new IllegalStateException("it was not translated: " + done.fallbackReason());
            }
            int[] expected = IntStream.range(0, GeneratedKernel.ITEMS).map((IntUnaryOperator) kernel).toArray();
            int[] actual = (int[]) kernel.getClass().getField("out").get(kernel);
            Data.requireSame("Merapi", Arrays.mismatch(expected, actual));
            return done.translateTime().toNanos();
        }
    }
}
