package io.merapi.internal.diagnostics;

import io.merapi.internal.opencl.Outcome;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongPredicate;

/** The sums of one kernel's launches. Times are in nanoseconds, and the parts do not overlap. */
final class KernelProfile {
    static final long TINY_NANOS = 50_000;
    /** The name under which the moves that the user asks for are counted. */
    static final String KEPT_DATA = "Kept data";

    final String name;
    final String caller;
    final Map<String, Long> launchesByDevice = new LinkedHashMap<>();
    final Map<String, Traffic> arrays = new LinkedHashMap<>();
    final Traffic objects = new Traffic();
    final Traffic kept = new Traffic();
    long total;
    long translation;
    long building;
    long transfers;
    /** The part of the transfers that was outside launches. */
    long keptTransfers;
    long kernel;
    int translations;
    int builds;
    long launchesOnOpenCl;
    long tinyLaunches;
    int checksKept;
    long fallbacks;
    String fallbackReason;

    /** The bytes of one field's arrays, and how many of them belonged to an array that had moved before. */
    static final class Traffic {
        long up;
        long down;
        long repeated;

        long bytes() {
            return up + down;
        }
    }

    KernelProfile(String name, String caller) {
        this.name = name;
        this.caller = caller;
    }

    void addMove(long nanos, Outcome.Ran costs) {
        total += nanos;
        transfers += nanos;
        keptTransfers += nanos;
        kept.up += costs.bytesUploaded();
        kept.down += costs.bytesDownloaded();
    }

    /** Adds an attempt. {@code wouldBeKept} is asked about each array's identity. */
    void add(Attempt attempt, Evidence evidence, LongPredicate wouldBeKept) {
        Outcome.Ran costs = attempt.costs();
        total += attempt.end() - attempt.start();
        translation += evidence.translateNanos;
        building += evidence.building.covered();
        translations += evidence.translations;
        builds += evidence.builds;
        if (!attempt.isLaunch() || attempt.outcome() instanceof Outcome.Declined) {
            return;
        }
        launchesByDevice.merge(attempt.device().name(), 1L, Long::sum);
        long left = Math.max(attempt.end() - attempt.start() - evidence.translateNanos
                - evidence.building.covered(), 0);
        long computing = Math.min(evidence.kernels.isEmpty() ? costs.kernelNanos() : evidence.kernels.covered(), left);
        long moving = evidence.kernelsAndTransfers.covered() - evidence.kernels.covered();
        if (!evidence.moved.isEmpty()) { // surveying objects and locking pages show only on the host's clock
            moving = Math.max(moving, costs.uploadNanos() + costs.downloadNanos());
        }
        kernel += computing;
        transfers += Math.min(moving, left - computing);
        if (attempt.device().isOpenCl()) {
            launchesOnOpenCl++;
            tinyLaunches += computing < TINY_NANOS && moving < TINY_NANOS ? 1 : 0;
            checksKept = attempt.outcome() instanceof Outcome.Ran ? costs.checksKept() : checksKept;
        }
        for (Happening moved : evidence.moved) {
            Traffic traffic = moved.kind() == Happening.Kind.OBJECTS ? objects
                    : arrays.computeIfAbsent(moved.text(), field -> new Traffic());
            traffic.up += moved.first();
            traffic.down += moved.second();
            traffic.repeated += wouldBeKept.test(moved.third()) ? moved.first() + moved.second() : 0;
        }
    }

    long compiling() {
        return translation + building;
    }

    long running() {
        return Math.max(total - compiling(), 0);
    }

    long other() {
        return Math.max(running() - transfers - kernel, 0);
    }

    /** Returns the time of the transfers that falls to so many of their bytes. */
    long transferTimeOf(long bytes) {
        long all = objects.bytes() + arrays.values().stream().mapToLong(Traffic::bytes).sum();
        return all == 0 ? 0 : (long) ((double) (transfers - keptTransfers) * bytes / all);
    }
}
