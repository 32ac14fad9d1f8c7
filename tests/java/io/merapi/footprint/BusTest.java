package io.merapi.footprint;

import static io.merapi.footprint.Costs.assertBadIndex;
import static io.merapi.footprint.Costs.assertIntsMoved;
import static io.merapi.footprint.Costs.ints;
import static io.merapi.language.support.Launches.launch;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.Execution;
import io.merapi.Kernel;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Only what a launch may touch crosses the bus, and every other element keeps its value. */
class BusTest {
    private static final int LENGTH = 10_000;
    private static final int OLD = -7;

    /** Copies every item's element below {@code end}, from and to any place, with gaps if the stride is above 1. */
    private static final class Copy extends Kernel {
        int[] source = ints(LENGTH, i -> i);
        int[] target = ints(LENGTH, i -> OLD);
        int from;
        int to;
        int stride = 1;
        int end = Integer.MAX_VALUE;

        @Override
        public void run() {
            int i = getGlobalId();
            if (i < end) {
                target[to + i * stride] = source[from + i];
            }
        }
    }

    @Test
    void anArrayThatIsOverwrittenDoesNotGoUp() {
        Copy copy = new Copy();
        assertIntsMoved(LENGTH, LENGTH, launch(copy, LENGTH));
        assertArrayEquals(copy.source, copy.target);
    }

    @Test
    void onlyThePartsInUseMove() {
        Copy copy = new Copy();
        copy.from = 5001;
        copy.to = 303;
        assertIntsMoved(100, 100, launch(copy, 100));
        assertArrayEquals(ints(LENGTH, i -> i >= 303 && i < 403 ? i - 303 + 5001 : OLD), copy.target);
    }

    @Test
    void itemsBehindAGuardMoveNothing() {
        Copy copy = new Copy();
        copy.end = 70;
        long down = launch(copy, 3 * LENGTH).bytesDownloaded();
        assertEquals(70 * Integer.BYTES, down);
        assertArrayEquals(ints(LENGTH, i -> i < 70 ? i : OLD), copy.target);
    }

    @Test
    void theGapsInAStridedWriteGoUpAndComeBack() {
        Copy copy = new Copy();
        copy.stride = 3;
        Execution execution = launch(copy, 100);
        assertTrue(execution.bytesUploaded() <= (100 + 298) * Integer.BYTES, execution::toString);
        assertEquals(298 * Integer.BYTES, execution.bytesDownloaded());
        assertArrayEquals(ints(LENGTH, i -> i % 3 == 0 && i < 300 ? i / 3 : OLD), copy.target);
    }

    @Test
    @Tag("extended")
    void anArrayInTwoFieldsGoesUpIfEitherReadsIt() {
        Copy copy = new Copy();
        copy.target = copy.source;
        copy.to = 100;
        assertTrue(launch(copy, 100).bytesUploaded() <= 200 * Integer.BYTES);
        assertArrayEquals(ints(LENGTH, i -> i >= 100 && i < 200 ? i - 100 : i), copy.target);
    }

    @Test
    @Tag("extended")
    void aLaunchThatThrowsLeavesOldValuesWhereItDidNotWrite() {
        Copy copy = new Copy();
        launch(copy, LENGTH); // leaves other values in the device's buffers
        copy.target = ints(LENGTH, i -> OLD);
        copy.from = 1;
        assertBadIndex(LENGTH, LENGTH, copy, LENGTH);
        assertArrayEquals(ints(LENGTH, i -> i < LENGTH - 1 && copy.target[i] != OLD ? i + 1 : OLD), copy.target);
    }

    @Test
    @Tag("extended")
    void aWriteThatDependsOnDataKeepsTheOtherElements() {
        int[] input = ints(LENGTH, i -> i % 5);
        int[] output = ints(LENGTH, i -> OLD);
        assertIntsMoved(2 * LENGTH, LENGTH, launch(new Kernel() {
            @Override
            public void run() {
                int i = getGlobalId();
                if (input[i] == 0) {
                    output[i] = i;
                }
            }
        }, LENGTH));
        assertArrayEquals(ints(LENGTH, i -> i % 5 == 0 ? i : OLD), output);
    }

    @Test
    @Tag("extended")
    void rowsThatLoopsFillAreOverwrittenToo() {
        int[] output = ints(LENGTH, i -> OLD);
        int width = output.length / 100;
        assertIntsMoved(0, LENGTH, launch(new Kernel() {
            @Override
            public void run() {
                for (int k = 0; k < width; k++) {
                    output[getGlobalId() * width + k] = k;
                }
            }
        }, 100));
        assertArrayEquals(ints(LENGTH, i -> i % width), output);
    }

    @Test
    @Tag("extended")
    void smallArraysOfMixedTypesArriveWhole() {
        byte[] bytes = {1, 2, 3};
        long[] longs = {10, 20, 30};
        short[] shorts = {100, 200, 300, 400};
        double[] sums = {0.5, 0.5, 0.5, 0.5};
        launch(new Kernel() {
            @Override
            public void run() {
                int i = getGlobalId();
                sums[i + 1] += bytes[i]++ + longs[i] + shorts[i + 1];
            }
        }, 3);
        assertArrayEquals(new double[] {0.5, 211.5, 322.5, 433.5}, sums);
        assertArrayEquals(new byte[] {2, 3, 4}, bytes);
    }

    @Test
    @Tag("extended")
    void largeRaggedRowsAreGatheredAndScattered() {
        int[][] rows = new int[1500][];
        for (int row = 0; row < rows.length; row++) {
            rows[row] = row % 100 == 7 ? null : ints(2000 + row, i -> i);
        }
        launch(new Kernel() {
            @Override
            public void run() {
                int[] row = rows[getGlobalId()];
                for (int k = 1; row != null && k < row.length; k += 2) {
                    row[k] = getGlobalId() - row[k];
                }
            }
        }, rows.length);
        for (int row = 0; row < rows.length; row++) {
            int id = row;
            assertArrayEquals(row % 100 == 7 ? null : ints(2000 + row, i -> i % 2 == 0 ? i : id - i), rows[row]);
        }
    }
}
