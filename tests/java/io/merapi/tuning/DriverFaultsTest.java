package io.merapi.tuning;

import static io.merapi.tuning.Tuned.floats;
import static io.merapi.tuning.Tuned.ints;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.merapi.Device;
import io.merapi.Kernel;
import io.merapi.Range;
import io.merapi.internal.Engine;
import io.merapi.internal.Entry;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

/** Kernels that a driver gets wrong when they are written as plain OpenCL C. */
@Tag("kernel")
@DisabledIfSystemProperty(named = "merapi.test.mode", matches = "threads|no-opencl")
class DriverFaultsTest {
    /** NVIDIA's compiler got each of these wrong. */
    private static final class Extremes extends Kernel {
        final int[] out = new int[3 * 6];
        int least = Integer.MIN_VALUE;
        int divisor = 21;
        int start = 65_536;

        @Override
        public void run() {
            int at = 6 * getGlobalId();
            int value = least + getGlobalId();
            out[at] = Math.abs(value) % divisor;
            out[at + 1] = (value < 0 ? -value : value) % divisor;
            for (int k = 0; k < 4 && start + k >= start; k++) {
                out[at + 2 + k] = 1;
            }
            for (int k = start; k <= start && k > start - 4; k--) {
                out[at + 2 + start - k] += 2;
            }
        }
    }

    @Test
    void optimisersDoNotAssumeThatIntegersNeverOverflow() {
        Tuned.launch(Extremes::new, Range.of(3));
    }

    /** Each item reads either what it has just stored or an array that nothing writes. */
    private static final class StoredOrGiven extends Kernel {
        static final int ITEMS = 64;

        final int[] givenInts = ints(ITEMS);
        final float[] givenFloats = floats(ITEMS);
        final int[] storedInts = new int[ITEMS];
        final float[] storedFloats = new float[ITEMS];
        final int[] intResults = new int[ITEMS];
        final float[] floatResults = new float[ITEMS];

        @Override
        public void run() {
            int i = getGlobalId();
            storedInts[i] = i + 1;
            intResults[i] = (i & 4) == 0 ? storedInts[i] : givenInts[i];
            storedFloats[i] = i + 2;
            float[] chosen = (i & 2) == 0 ? givenFloats : storedFloats;
            floatResults[i] = chosen[i];
        }
    }

    @Test
    void anItemReadsWhatItStoredWhereItMightHaveReadAnotherArray() {
        Tuned.launch(StoredOrGiven::new, Range.of(StoredOrGiven.ITEMS));
    }

    /** Holds on any device, whereas only NVIDIA's can fail the test above. */
    @Test
    void loadsFromWrittenArraysAreHiddenAndNoOthers() {
        StoredOrGiven kernel = new StoredOrGiven();
        String source = Engine.inspect(new Entry(kernel, "run", kernel::run), Device.best()).source();
        Set<String> hidden = Pattern.compile("merapi_hide_\\w+\\(a\\d+_(\\w+)\\[").matcher(source).results()
                .map(load -> load.group(1)).collect(Collectors.toSet());
        assertEquals(Set.of("storedInts", "storedFloats"), hidden, source);
    }

    /** PoCL put barriers into the inner loop, and then let every item take the first one's last branch. */
    private static final class BranchAfterLoops extends Kernel {
        final int[] given = ints(22);
        final int[] filled = new int[5];
        final long[] shared = new long[8];
        final byte[] out = new byte[3];
        int turns;
        int step = 3;
        int last = 21;
        int start;

        @Override
        public void run() {
            int i = getGlobalId();
            int place = getLocalId();
            for (int k = 0; k < turns; k++) {
                for (int j = k; j < 3; j++) {
                    filled[(i * 2 + k) * 3 + j + start] = 0;
                }
            }
            shared[getGroupId() * getLocalSize() + place] = 0;
            barrier();
            int value = given[place / -1 * step + last];
            if (i % step == 0) {
                out[i / step] = (byte) value;
            }
        }
    }

    @Test
    void itemsTakeTheirOwnBranchesAfterLoopsAndABarrier() {
        Tuned.launch(BranchAfterLoops::new, Range.of(8).withGroup(8));
    }
}
