package io.merapi.internal.diagnostics;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** What to do about a kernel's profile. It speaks only of what takes a good part of the time. */
final class Advice {
    private static final int NOTABLE_PERCENT = 25;
    private static final long NOTABLE_COMPILING_NANOS = 50_000_000;
    private static final long NOTABLE_KERNEL_NANOS = 10_000_000;
    private static final long MANY_LAUNCHES = 100;
    private static final int MANY_TRANSLATIONS = 4;
    /** An array is named if it has at least one part in this many of the bytes. */
    private static final int LEAST_PART = 20;

    private final KernelProfile kernel;
    private final List<String> lines = new ArrayList<>();

    private Advice(KernelProfile kernel) {
        this.kernel = kernel;
    }

    static List<String> on(KernelProfile kernel) {
        Advice advice = new Advice(kernel);
        advice.onFallbacks();
        if (kernel.tinyLaunches >= MANY_LAUNCHES && 2 * kernel.tinyLaunches >= kernel.launchesOnOpenCl) {
            advice.onTinyLaunches();
        } else {
            advice.onArrays();
            advice.onObjects();
            advice.onAlgorithmData();
            advice.onChecks();
        }
        advice.onCompiling();
        return advice.lines;
    }

    private void onFallbacks() {
        if (kernel.fallbacks > 0) {
            lines.add("It fell back to the thread pool " + Units.count(kernel.fallbacks, "time", "times") + ": "
                    + kernel.fallbackReason);
        }
    }

    private void onTinyLaunches() {
        lines.add(kernel.tinyLaunches + " launches gave the device less than " + Units.time(KernelProfile.TINY_NANOS)
                + " of work, so starting them took most of the time. Do more items or steps in one launch, or run"
                + " it on Device.threadPool().");
    }

    private void onArrays() {
        long repeated = kernel.arrays.values().stream().mapToLong(traffic -> traffic.repeated).sum();
        List<Map.Entry<String, KernelProfile.Traffic>> named = kernel.arrays.entrySet().stream()
                .filter(array -> array.getValue().repeated > 0 && array.getValue().repeated >= repeated / LEAST_PART)
                .sorted(Comparator.comparingLong(array -> -array.getValue().repeated)).toList();
        long percent = Units.percent(kernel.transferTimeOf(
                named.stream().mapToLong(array -> array.getValue().repeated).sum()), kernel.running());
        if (percent >= NOTABLE_PERCENT) {
            String names = String.join(", ", named.stream().map(Map.Entry::getKey).toList());
            lines.add(percent + "% of the running time was transfers of " + names + ", which had been on the device"
                    + " before. Hold such arrays there with Device.keep around the launches, and call upload or"
                    + " download only where Java changes or reads the data.");
        }
    }

    private void onObjects() {
        long percent = Units.percent(kernel.transferTimeOf(kernel.objects.bytes()), kernel.running());
        if (percent >= NOTABLE_PERCENT) {
            lines.add(percent + "% of the running time was copying arrays of objects or of arrays, which happens at"
                    + " every launch. Flat primitive arrays move faster, and Device.keep can hold them.");
        }
    }

    private void onAlgorithmData() {
        long percent = Units.percent(kernel.keptTransfers, kernel.running());
        if (percent >= NOTABLE_PERCENT && kernel.launchesOnOpenCl > 0) {
            lines.add(percent + "% of the running time was moving the algorithm's data before and after its launches."
                    + " If kernels make or use that data too, hold it with Device.keep around them all.");
        }
    }

    private void onChecks() {
        if (kernel.checksKept > 0 && kernel.kernel >= NOTABLE_KERNEL_NANOS
                && Units.percent(kernel.kernel, kernel.running()) >= NOTABLE_PERCENT) {
            lines.add("The kernel ran with " + Units.count(kernel.checksKept, "check", "checks") + " that had not been"
                    + " proved before the launch. An index is proved if it is made of ids, loop counters, fields and"
                    + " lengths, or is masked or clamped; one that is loaded from an array is not.");
        }
    }

    private void onCompiling() {
        long percent = Units.percent(kernel.compiling(), kernel.total);
        if (percent < NOTABLE_PERCENT || kernel.compiling() < NOTABLE_COMPILING_NANOS) {
            return;
        }
        lines.add(percent + "% of the time was translation and builds. " + (kernel.translations >= MANY_TRANSLATIONS
                ? "It was translated " + kernel.translations + " times: once for each combination of the classes behind"
                        + " its fields, of which are null, and of which hold the same array."
                : "Kernel.prepare does that ahead of the first launch, and the program cache (-Dmerapi.cache) saves"
                        + " builds for later runs."));
    }
}
