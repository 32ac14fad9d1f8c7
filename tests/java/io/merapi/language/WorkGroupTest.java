package io.merapi.language;

import static io.merapi.language.support.Launches.launch;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.merapi.Kernel;
import io.merapi.Range;
import io.merapi.WorkItem;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Local memory and barriers. A plain loop cannot run these, so each test computes the answer another way. */
@Tag("kernel")
class WorkGroupTest {
    private static final int GROUP = 16;
    private static final int ITEMS = 4 * GROUP;
    private static final Range RANGE = Range.of(ITEMS).withGroup(GROUP);

    private static int[] table(IntUnaryOperator value) {
        return IntStream.range(0, ITEMS).map(value).toArray();
    }

    private static int mirror(int i) {
        return i / GROUP * GROUP + GROUP - 1 - i % GROUP;
    }

    private static final class Reduction extends Kernel {
        final int[] in = new Random(4).ints(ITEMS).toArray();
        final int[] sums = new int[ITEMS / GROUP];
        int faultyItem = -1;
        int faultyStep;

        @Override
        public void run() {
            int[] partial = localInts(getLocalSize());
            int me = getLocalId();
            partial[me] = in[getGlobalId()];
            for (int step = getLocalSize() / 2; step > 0; step /= 2) {
                barrier();
                if (getGlobalId() == faultyItem && step == faultyStep) {
                    partial[me + GROUP] = 0;
                }
                if (me < step) {
                    partial[me] += partial[me + step];
                }
            }
            if (me == 0) {
                sums[getGroupId()] = partial[0];
            }
        }

        int expectedSum(int group) {
            return Arrays.stream(in, group * GROUP, (group + 1) * GROUP).sum();
        }
    }

    @Test
    void treeReduction() {
        Reduction kernel = new Reduction();
        launch(kernel, RANGE);
        assertArrayEquals(IntStream.range(0, ITEMS / GROUP).map(kernel::expectedSum).toArray(), kernel.sums);
    }

    @Test
    void aFaultBetweenBarriersEndsItsGroup() {
        for (int step : new int[] {8, 2}) {
            Reduction kernel = new Reduction();
            kernel.faultyItem = GROUP + 3;
            kernel.faultyStep = step;
            Throwable thrown = assertThrows(ArrayIndexOutOfBoundsException.class, () -> launch(kernel, RANGE));
            assertEquals("Index 19 out of bounds for length 16", thrown.getMessage());
            assertEquals("WorkGroupTest.java", thrown.getStackTrace()[0].getFileName());
            for (int group = 0; group < kernel.sums.length; group++) {
                int finished = group == 1 || kernel.sums[group] == 0 ? 0 : kernel.expectedSum(group);
                assertEquals(finished, kernel.sums[group], "group " + group);
            }
        }
    }

    @Test
    void localArraysOfEveryTypeAreSeparateAndStartZeroed() {
        double[] out = new double[ITEMS];
        int[] padding = new int[3];
        Kernel kernel = new Kernel() {
            int extra = 2;

            @Override
            public void run() {
                byte[] bytes = localBytes(GROUP + 1);
                double[] doubles = localDoubles(getLocalSize());
                boolean[] flags = localBooleans(getLocalSize() + extra);
                long[] longs = localLongs(getLocalSize() + padding.length);
                char[] chars = localChars(2 * getLocalSize());
                float[] floats = localFloats(Math.max(GROUP, extra));
                short[] shorts = localShorts(getLocalSize() << 1);
                int[] ints = WorkItem.current().localInts(getGlobalSize() / getNumGroups());
                int me = getLocalId();
                int i = getGlobalId();
                bytes[me] -= (byte) i;
                doubles[me] += i * 0.5;
                flags[me] ^= i % 2 == 0;
                longs[me] += (long) i << 33;
                chars[me] -= (char) (i + 1);
                floats[me] += i * 0.25f;
                shorts[me] -= (short) (i * 100);
                ints[me] += i * 7;
                barrier();
                int other = GROUP - 1 - me;
                out[i] = doubles[other] + bytes[other] + (flags[other] ? 1 : 0) + longs[other] + chars[other]
                        + floats[other] + shorts[other] + ints[other] + flags.length + longs.length;
            }
        };
        double[] expected = IntStream.range(0, ITEMS).map(WorkGroupTest::mirror).mapToDouble(i -> i * 0.5 - i
                + (1 - i % 2) + ((long) i << 33) + (65535 - i) + i * 0.25 - i * 100 + i * 7 + 18 + 19).toArray();
        for (int round = 0; round < 2; round++) {
            launch(kernel, RANGE);
            assertArrayEquals(expected, out);
        }
    }

    @Test
    void tiledTransposeInTwoDimensions() {
        int width = 12;
        int height = 8;
        int[] in = new Random(5).ints(width * height).toArray();
        int[] out = new int[in.length];
        launch(new Kernel() {
            @Override
            public void run() {
                int[] tile = localInts(getLocalSize(0) * getLocalSize(1));
                tile[getLocalId(1) * 4 + getLocalId(0)] = in[getGlobalId(1) * width + getGlobalId(0)];
                barrier();
                int row = getGroupId(0) * 4 + getLocalId(1);
                out[row * height + getGroupId(1) * 4 + getLocalId(0)] = tile[getLocalId(0) * 4 + getLocalId(1)];
            }
        }, Range.of(width, height).withGroup(4, 4));
        assertArrayEquals(IntStream.range(0, in.length).map(k -> in[k % height * width + k / height]).toArray(), out);
    }

    @Test
    void swappedLocalArraysAndObjectsLiveAcrossBarriersInAHelper() {
        int[] out = new int[ITEMS];
        launch(new Kernel() {
            @Override
            public void run() {
                int[] history = {getGlobalId(), 0};
                int sum = prefixSum(localInts(GROUP), localInts(GROUP), history);
                out[getGlobalId()] = sum * 10 + history[1];
            }

            int prefixSum(int[] first, int[] second, int[] history) {
                int[] from = first;
                int[] to = second;
                int me = getLocalId();
                from[me] = history[0];
                for (int step = 1; step < GROUP; step *= 2) {
                    barrier();
                    to[me] = from[me] + (me >= step ? from[me - step] : 0);
                    int[] swap = from;
                    from = to;
                    to = swap;
                    history[step > 0 ? 1 : 0]++;
                }
                return from[me];
            }
        }, RANGE);
        assertArrayEquals(table(i -> IntStream.rangeClosed(i / GROUP * GROUP, i).sum() * 10 + 4), out);
    }

    @Test
    void barriersOrderGlobalMemory() {
        int[] scratch = new int[ITEMS];
        int[] out = new int[ITEMS];
        launch(new Kernel() {
            @Override
            public void run() {
                int i = getGlobalId();
                scratch[i] = i * i;
                barrier();
                out[i] = scratch[mirror(i)];
                barrier();
                scratch[i] = -1;
            }
        }, RANGE);
        assertArrayEquals(table(i -> mirror(i) * mirror(i)), out);
    }

    @Test
    void itemsThatReturnEarlyAreNotWaitedFor() {
        int[] out = new int[ITEMS];
        int live = ITEMS - GROUP - 5;
        launch(new Kernel() {
            @Override
            public void run() {
                int[] shared = localInts(GROUP);
                int i = getGlobalId();
                if (i >= live) {
                    return;
                }
                shared[getLocalId()] = i + 1;
                barrier();
                out[i] = 1000 + shared[GROUP - 1 - getLocalId()];
            }
        }, RANGE);
        assertArrayEquals(table(i -> i >= live ? 0 : mirror(i) >= live ? 1000 : 1001 + mirror(i)), out);
    }

    @Test
    void itemsMayWaitAtDifferentBarriersAndLeaveLoopsAtDifferentTurns() {
        int[] out = new int[ITEMS];
        launch(new Kernel() {
            @Override
            public void run() {
                int[] shared = localInts(GROUP);
                int me = getLocalId();
                int i = getGlobalId();
                if (me % 2 == 0) {
                    shared[me] = i;
                    barrier();
                    out[i] = shared[me + 1];
                } else {
                    shared[me] = -i;
                    barrier();
                    out[i] = shared[me - 1];
                }
                // Item k leaves after k turns, having seen the last item count them.
                for (int turn = 0; turn < me; turn++) {
                    barrier();
                    if (me == GROUP - 1) {
                        shared[0] = turn + 1;
                    }
                    barrier();
                    out[i] += 1000 * shared[0];
                }
            }
        }, RANGE);
        assertArrayEquals(table(i -> (i % 2 == 0 ? -i - 1 : i - 1) + 500 * (i % GROUP) * (i % GROUP + 1)), out);
    }

    private static final class Refinement extends Kernel {
        final int[] out = new int[ITEMS];
        int steps = 2;

        static int refine(int me, int steps) {
            int value = 1;
            int round = 0;
            do {
                for (int step = 0; step < steps; step++) {
                    value = value * 5 + me;
                }
            } while (++round < me);
            return value;
        }

        @Override
        public void run() {
            int[] shared = localInts(GROUP);
            int me = getLocalId();
            shared[me] = me;
            barrier();
            out[getGlobalId()] = refine(shared[GROUP - 1 - me], steps);
        }
    }

    @Test
    void itemsMayEnterALoopOfOneLengthDifferentlyOften() {
        Refinement kernel = new Refinement();
        launch(kernel, RANGE);
        assertArrayEquals(table(i -> Refinement.refine(mirror(i) % GROUP, kernel.steps)), kernel.out);
    }

    private static final class Sized extends Kernel {
        final int[] out = new int[ITEMS];
        final int length;

        Sized(int length) {
            this.length = length;
        }

        @Override
        public void run() {
            out[getGlobalId()] = localFloats(length).length + 1;
        }
    }

    @Test
    void aLocalLengthIsDataAndMayBeZeroButNotNegative() {
        for (int length : new int[] {0, 1, 1000}) {
            Sized kernel = new Sized(length);
            launch(kernel, RANGE);
            assertArrayEquals(table(i -> length + 1), kernel.out);
        }
        assertEquals("-3",
                assertThrows(NegativeArraySizeException.class, () -> launch(new Sized(-3), RANGE)).getMessage());
    }

    @Test
    void aLocalLengthMayBeMaskedAndShifted() {
        int[] out = new int[ITEMS];
        launch(new Kernel() {
            int wanted = 21;

            @Override
            public void run() {
                int[] shared = localInts(((wanted + 7 & ~7) + wanted % 4 + (getLocalSize() >>> 1)) | 64);
                out[getGlobalId()] = shared.length + shared[shared.length - 1];
            }
        }, RANGE);
        assertArrayEquals(table(i -> (25 + GROUP / 2) | 64), out);
    }
}
