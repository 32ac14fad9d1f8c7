package io.merapi.bench.worker;

import io.merapi.bench.workloads.Case;
import io.merapi.bench.workloads.Operand;
import io.merapi.bench.workloads.Workload;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** The time and the host memory of a workload's launches, in a JVM that has run nothing large before. */
public final class MemoryUse {
    /** Makes the worker count the buffers that are asked of the driver. */
    public static final String WATCH_BUFFERS = "merapi.bench.watchBuffers";
    private static final int LAUNCHES = 7;
    private static final int TIMED = 3;
    private static final double MIB = 1 << 20;

    private MemoryUse() {
    }

    /** Must come before anything else opens OpenCL. */
    static void watchBuffers(boolean gpu) {
        System.load(System.getProperty(Worker.LIBRARY));
        watch(gpu);
    }

    /** Returns the steady milliseconds, and the MiB of the arrays, resident before, at the peak, and pinned. */
    static String measure(Runner runner, Case kind, int size) {
        runner.open(kind.make(kind.size(false, 0)));
        runner.run(Mode.WHOLE); // the driver's context and compiler are no cost of the data
        runner.close();

        Workload workload = kind.make(size);
        workload.reset();
        runner.open(workload);
        long before = statusBytes("VmRSS");
        long peak = before;
        long[] times = new long[LAUNCHES];
        for (int i = 0; i < LAUNCHES; i++) {
            times[i] = runner.run(Mode.WHOLE);
            peak = Math.max(peak, statusBytes("VmRSS"));
        }
        peak = Math.max(peak, statusBytes("VmHWM"));
        workload.reset();
        runner.run(Mode.WHOLE);
        workload.check(false);
        Arrays.sort(times, LAUNCHES - TIMED, LAUNCHES);
        long pinned = Boolean.getBoolean(WATCH_BUFFERS) ? peakPinnedBytes() : -1;
        return times[LAUNCHES - 1 - TIMED / 2] / 1e6 + " "
                + workload.operands().stream().mapToLong(Operand::bytes).sum() / MIB + " " + before / MIB + " "
                + peak / MIB + " " + (pinned < 0 ? Double.NaN : pinned / MIB);
    }

    /** 0 if the system does not report it. */
    private static long statusBytes(String field) {
        try {
            return Files.readAllLines(Path.of("/proc/self/status")).stream().filter(line -> line.startsWith(field))
                    .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", ""))).sum();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static native void watch(boolean gpu);

    /** Negative if the watch has seen no buffer of any kind, and so does not work with this driver. */
    private static native long peakPinnedBytes();
}
