package io.merapi.footprint;

import static io.merapi.footprint.Costs.assertBadIndex;
import static io.merapi.footprint.Costs.checksKept;
import static io.merapi.footprint.Costs.ints;
import static io.merapi.language.support.Launches.launch;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.Device;
import io.merapi.Kernel;
import io.merapi.internal.Engine;
import io.merapi.internal.Entry;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Checks that cannot fail for a launch's arguments are left out, and all others still throw what Java throws. */
class ProvedBoundsTest {
    private static final int ITEMS = 91;

    /** Each item computes one element of the output from the input. */
    private abstract static class Reader extends Kernel {
        int[] input;
        final int[] output = new int[ITEMS];
        int width = 13;
        int offset;

        abstract int read(int i);

        @Override
        public void run() {
            output[getGlobalId()] = read(getGlobalId());
        }

        int checksWith(int length) {
            input = ints(length, i -> 3 * i + 1);
            int checks = checksKept(launch(this, ITEMS));
            assertArrayEquals(ints(ITEMS, this::read), output);
            return checks;
        }

        /** No check is left with an input of that length, and one element fewer throws. */
        void assertNeedsExactly(int length) {
            assertEquals(0, checksWith(length));
            input = new int[length - 1];
            assertBadIndex(length - 1, length - 1, this, ITEMS);
        }
    }

    @Test
    void anAffineIndexIsProvedAnewForEachLaunch() {
        Reader strided = new Reader() {
            @Override
            int read(int i) {
                return input[width * i + offset];
            }
        };
        strided.assertNeedsExactly(13 * 90 + 1);
        strided.width = -2;
        strided.offset = 180;
        strided.assertNeedsExactly(181);
        strided.offset = 179;
        assertBadIndex(-1, 180, strided, ITEMS);
    }

    @Test
    @Tag("extended")
    void arithmeticThatWrapsRoundIsJavas() {
        Reader wrapping = new Reader() {
            @Override
            int read(int i) {
                return input[i + offset + offset + i / 90 * width];
            }
        };
        wrapping.offset = Integer.MIN_VALUE;
        wrapping.width = 0;
        wrapping.checksWith(ITEMS);
        wrapping.offset = 0;
        wrapping.width = Integer.MAX_VALUE;
        assertBadIndex(90 + Integer.MAX_VALUE, ITEMS, wrapping, ITEMS);
    }

    @Test
    @Tag("extended")
    void rowsAndColumnsFromADivisionAreProved() {
        new Reader() {
            @Override
            int read(int i) {
                return input[i % width * 7 + i / width];
            }
        }.assertNeedsExactly(ITEMS);
    }

    @Test
    @Tag("extended")
    void guardedEdgesAreProved() {
        new Reader() {
            @Override
            int read(int i) {
                return i > 0 && i < ITEMS - 1 ? input[i - 1] + input[i + 1] : 0;
            }
        }.assertNeedsExactly(ITEMS);
    }

    @Test
    @Tag("extended")
    void clampsAreProved() {
        new Reader() {
            @Override
            int read(int i) {
                return input[Math.max(0, Math.min(i - 5, width))];
            }
        }.assertNeedsExactly(14);
    }

    @Test
    @Tag("extended")
    void aMaskProvesEvenALoadedIndex() {
        Reader masked = new Reader() {
            @Override
            int read(int i) {
                return input[input[i % width] & 63];
            }
        };
        assertEquals(0, masked.checksWith(64));
        assertTrue(masked.checksWith(63) > 0);
    }

    @Test
    @Tag("extended")
    void countedLoopsAreProvedUpAndDown() {
        new Reader() {
            @Override
            int read(int i) {
                int sum = 0;
                for (int k = 0; k < width; k++) {
                    sum += input[i * width + k];
                }
                for (int k = width - 1; k >= 0; k -= 2) {
                    sum = 3 * sum + input[k];
                }
                return sum;
            }
        }.assertNeedsExactly(ITEMS * 13);
    }

    /** The rows of a sparse matrix. Their bounds cannot be proved, so they are tested before the loop. */
    private static final class RowSums extends Reader {
        final int[] starts = ints(ITEMS + 1, i -> 4 * i);

        @Override
        int read(int i) {
            int sum = 0;
            for (int k = starts[i]; k < starts[i + 1] && sum < 1_000_000; k++) {
                sum += input[k];
            }
            return sum;
        }
    }

    @Test
    @Tag("extended")
    void aLoopWithLoadedBoundsThrowsOnlyIfItGetsToTheBadIndex() {
        RowSums sums = new RowSums();
        assertTrue(sums.checksWith(4 * ITEMS) > 0);
        sums.starts[ITEMS] += 50;
        assertBadIndex(4 * ITEMS, 4 * ITEMS, sums, ITEMS);

        sums.input[4 * ITEMS - 1] = 1_000_000;
        launch(sums, ITEMS);
        assertArrayEquals(ints(ITEMS, sums::read), sums.output);
    }

    @Test
    @Tag("extended")
    void theDriverIsToldThatArraysAreDistinctAndWhichAreOnlyRead() {
        RowSums sums = new RowSums();
        sums.input = new int[1];
        String source = Engine.inspect(new Entry(sums, "run", sums::run), Device.best()).source();
        assertTrue(source.matches("(?s).*const int \\*\\s*restrict \\w*input.*"), source);
        assertTrue(source.matches("(?s).*global int \\*\\s*restrict \\w*output.*"), source);
    }
}
