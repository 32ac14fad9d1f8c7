package io.merapi.internal;

import io.merapi.Range;
import io.merapi.internal.opencl.Outcome;
import io.merapi.internal.opencl.Stays;
import io.merapi.internal.opencl.Team;
import java.util.function.Function;

/**
 * Lets a group's lead repeat a launch of some microseconds as if there were no group, since asking the native library
 * whether to split it would add a tenth. Threads may race: a lost or mistaken entry costs only one launch its split.
 */
final class SmallLaunches {
    private static final int SLOTS = 16;
    private static final long MOST_NANOS = 200_000;
    /** So few results arrive in one step, and need no copy to undo a failure. */
    private static final long MOST_BYTES = 256 << 10;

    private final Known[] known = new Known[SLOTS];

    /** It names no class, so that it keeps none alive. The team tells why the lead was left alone. */
    private record Known(long key, Team team) {
    }

    /** The function takes null for a launch on the lead alone. */
    Outcome run(Job job, Team team, Function<Team, Outcome> launch) {
        long key = keyOf(job);
        int slot = (int) (key ^ key >>> 17) & SLOTS - 1;
        Known last = known[slot];
        boolean repeats = last != null && last.key == key;
        Outcome outcome = launch.apply(repeats ? null : team);
        boolean small = outcome instanceof Outcome.Ran ran && isSmall(ran);
        if (repeats && !small) {
            known[slot] = null;
        } else if (!repeats && small && team.reason() != null) {
            known[slot] = new Known(key, team);
        }
        return repeats && outcome instanceof Outcome.Ran ran ? ran.by(last.team) : outcome;
    }

    private static long keyOf(Job job) {
        long key = System.identityHashCode(job.entry().subject());
        Range range = job.range();
        for (int dimension = 0; dimension < range.dimensions(); dimension++) {
            key = key * 1_000_003 + range.size(dimension);
        }
        return Stays.any() ? ~key : key;
    }

    private static boolean isSmall(Outcome.Ran ran) {
        return ran.uploadNanos() + ran.kernelNanos() + ran.downloadNanos() < MOST_NANOS
                && ran.bytesDownloaded() <= MOST_BYTES;
    }
}
