package io.merapi.endurance;

import io.merapi.Kernel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * What the process holds at one moment, as {@code tests/c/census} and the kernel of the operating system count it.
 *
 * @param objects live OpenCL objects of all kinds
 * @param deviceBytes in OpenCL buffers
 * @param nativeBytes from {@code malloc}, by anyone
 */
record Census(long objects, long deviceBytes, long nativeBytes, long residentBytes, long threads) {
    private static final long UNLOADING_SECONDS = 60;

    /** Must come before the discovery whose objects are to count. */
    static void begin() throws Exception {
        System.load(Jvm.placeOf(Kernel.class).getParent().resolveSibling("c-tests/drivers/libcensus.so").toString());
        // The JVM unloads a library some time after its loader has gone, and those releases must not count.
        Verdict.require(Verdict.comesTrue(UNLOADING_SECONDS, () -> {
            System.gc();
            return Native.copiesInUse() == 0;
        }), "the library of a collected loader was not unloaded");
        String device = System.getProperty("merapi.device", "");
        Verdict.require(Native.watch(device.equals("gpu"), device.equals("cpu")),
                "there is no OpenCL device to count on");
    }

    static Census take() throws IOException {
        Verdict.require(Native.objectsMade() > 0, "nothing was counted; -Dmerapi.device must be gpu, cpu or unset");
        Verdict.require(Native.liveObjects() >= 0, "more OpenCL objects were released than made");
        List<String> status = Files.readAllLines(Path.of("/proc/self/status"));
        return new Census(Native.liveObjects(), Native.bufferBytes(), Native.allocatedBytes(),
                field(status, "VmRSS:") * 1024, field(status, "Threads:"));
    }

    /** Compares the least of the last third with the least of the first, since work under way only adds. */
    static long growth(List<Census> series, ToLongFunction<Census> measure) {
        int third = Math.max(1, series.size() / 3);
        return series.stream().skip(series.size() - third).mapToLong(measure).min().orElseThrow()
                - series.stream().limit(third).mapToLong(measure).min().orElseThrow();
    }

    private static long field(List<String> status, String name) {
        return status.stream().filter(line -> line.startsWith(name))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", ""))).findFirst().orElseThrow();
    }

    @Override
    public String toString() {
        return objects + " OpenCL objects, " + deviceBytes / 1024 + " KiB in buffers, " + nativeBytes / 1024
                + " KiB native, " + residentBytes / 1024 + " KiB resident, " + threads + " threads";
    }

    private static final class Native {
        static native boolean watch(boolean gpu, boolean cpu);

        static native long copiesInUse();

        static native long objectsMade();

        static native long liveObjects();

        static native long bufferBytes();

        static native long allocatedBytes();
    }
}
