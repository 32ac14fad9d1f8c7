package io.merapi.tuning;

import static io.merapi.tuning.Tuned.floats;
import static io.merapi.tuning.Tuned.ints;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.merapi.Kernel;
import io.merapi.Range;
import io.merapi.language.support.Launches;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

/** Merged items, hoisted checks and plain barriers give what the kernel as written gives. */
@Tag("kernel")
@DisabledIfSystemProperty(named = "merapi.test.mode", matches = "threads|no-opencl")
class TuningTest {
    private static final class Product extends Kernel {
        final int width;
        final int height;
        final int depth = 3;
        final float[] a;
        final float[] b;
        final float[] c;

        Product(int width, int height) {
            this.width = width;
            this.height = height;
            a = floats(height * depth);
            b = floats(depth * width);
            c = floats(height * width);
        }

        @Override
        public void run() {
            element(getGlobalId(0), getGlobalId(1));
        }

        void element(int x, int y) {
            if (x >= width || y >= height) {
                return;
            }
            float sum = 0;
            for (int k = 0; k < depth; k++) {
                sum += a[y * depth + k] * b[k * width + x];
            }
            c[y * width + x] += sum > 0 ? sum : 1;
        }
    }

    @Test
    void mergedItemsGiveTheSameBitsUpToARaggedEdge() {
        assumeFalse(Launches.onSimulator(), "merging pays only for many items");
        assertTrue(Tuned.launch(() -> new Product(1101, 1003), Range.of(1104, 1008)).mergedItems() > 1);
    }

    private static final class SparseProduct extends Kernel {
        final int[] starts = IntStream.rangeClosed(0, 20).map(row -> row * (row - 1) / 2).toArray();
        final int[] columns = Arrays.stream(ints(starts[20])).map(any -> any & 31).toArray();
        final float[] vector = floats(32);
        final float[] out = new float[20];
        float[] values = floats(starts[20]);

        @Override
        public void run() {
            int row = getGlobalId();
            float sum = 0;
            for (int k = starts[row]; k < starts[row + 1]; k++) {
                sum += values[k] * vector[columns[k]];
            }
            out[row] = sum;
        }
    }

    @Test
    void checksThatLeaveALoopStillThrowForTheFirstBadIndex() {
        assertTrue(Tuned.launch(SparseProduct::new, Range.of(20)).checksKept() > 0);

        SparseProduct gathering = new SparseProduct();
        gathering.columns[101] = -7;
        gathering.columns[102] = 99;
        assertEquals("Index -7 out of bounds for length 32", messageOf(gathering, Range.of(20)));

        SparseProduct overrunning = new SparseProduct();
        overrunning.values = floats(185);
        assertEquals("Index 185 out of bounds for length 185", messageOf(overrunning, Range.of(20)));
    }

    private static final class GroupSums extends Kernel {
        final int[] picks = IntStream.range(0, 96).toArray();
        final int[] values = ints(96);
        final int[] out = new int[2];
        int tiles = 3;

        @Override
        public void run() {
            int[] shared = localInts(16);
            int me = getLocalId();
            for (int tile = 0; tile < tiles; tile++) {
                shared[me] += values[picks[(getGroupId() * tiles + tile) * 16 + me]];
                barrier();
            }
            for (int half = getLocalSize() / 2; half > 0; half /= 2) {
                if (me < half) {
                    shared[me] += shared[me + half];
                }
                barrier();
            }
            if (me == 0) {
                out[getGroupId()] = shared[0];
            }
        }
    }

    @Test
    void aGroupLeavesItsBarriersTogetherWhenOneItemFails() {
        Range range = Range.of(32).withGroup(16);
        assertEquals(1, Tuned.launch(GroupSums::new, range).checksKept());

        GroupSums failing = new GroupSums();
        failing.picks[70] = 96;
        assertEquals("Index 96 out of bounds for length 96", messageOf(failing, range));
        assertEquals(0, failing.out[1]);
    }

    /** Items skip turns of a loop that has barriers, so they resume in its middle. */
    private static final class SkippedTurns extends Kernel {
        final int[] values = ints(120);
        final long[] out = new long[116];
        int turns = 4;

        @Override
        public void run() {
            int[] tile = localInts(120);
            int me = getLocalId(1) * 4 + getLocalId(0);
            if (me >= out.length) {
                return;
            }
            int value = values[me];
            barrier();
            for (int turn = 0; turn < turns; turn++) {
                if ((value & 4) == 0) {
                    continue;
                }
                tile[me] = value + turn;
                barrier();
                value += tile[(me + 1) % tile.length];
                barrier();
            }
            out[me] = value;
        }
    }

    @Test
    void itemsMayMeetAtBarriersInDifferentTurnsOfALoop() {
        Tuned.launch(SkippedTurns::new, Range.of(4, 30).withGroup(4, 30));
    }

    private static String messageOf(Kernel kernel, Range range) {
        return assertThrows(ArrayIndexOutOfBoundsException.class, () -> Launches.launch(kernel, range)).getMessage();
    }
}
