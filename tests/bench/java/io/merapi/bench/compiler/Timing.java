package io.merapi.bench.compiler;

import io.merapi.Device;
import io.merapi.Execution;
import io.merapi.Kernel;
import io.merapi.Range;
import java.util.Arrays;

/** Milliseconds of a kernel's first launch, and medians of the later half of its launches. */
record Timing(double firstMs, double wholeMs, double kernelMs) {
    static Timing of(Kernel kernel, Device device, Range range, int launches) {
        long[] whole = new long[launches];
        long[] inKernel = new long[launches];
        for (int i = 0; i < launches; i++) {
            long began = System.nanoTime();
            Execution done = kernel.execute(device, range);
            whole[i] = System.nanoTime() - began;
            inKernel[i] = done.kernelTime().toNanos();
            if (!done.device().equals(device)) {
                throw new IllegalStateException("it ran on " + done.device().name() + ": " + done.fallbackReason());
            }
        }
        return new Timing(whole[0] / 1e6, steadyMs(whole), steadyMs(inKernel));
    }

    /** The earlier half warms up the JIT, the device's clocks and the page locks. */
    static double steadyMs(long[] nanoseconds) {
        long[] later = Arrays.copyOfRange(nanoseconds, nanoseconds.length / 2, nanoseconds.length);
        Arrays.sort(later);
        return later[later.length / 2] / 1e6;
    }
}
