package io.merapi.bridge;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.Execution;
import io.merapi.Kernel;
import io.merapi.Parallel;
import io.merapi.api.ChildJvm;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Rows of nested arrays, which Java copies if they are short and the native library if they are long. */
class RowsTest {
    private static final int[] LENGTHS = {0, 1, 3, 127, 128, 257, 1023, 1025};

    private record Mark(long row, long turn) {
    }

    private static final class AllTypes extends Kernel {
        final boolean[][] booleans = new boolean[LENGTHS.length][];
        final byte[][] bytes = new byte[LENGTHS.length][];
        final char[][] chars = new char[LENGTHS.length][];
        final short[][] shorts = new short[LENGTHS.length][];
        final int[][] ints = new int[LENGTHS.length][];
        final long[][] longs = new long[LENGTHS.length][];
        final float[][] floats = new float[LENGTHS.length][];
        final double[][] doubles = new double[LENGTHS.length][];

        AllTypes() {
            for (int row = 0; row < LENGTHS.length; row++) {
                int length = LENGTHS[row];
                booleans[row] = new boolean[length];
                bytes[row] = new byte[length];
                chars[row] = new char[length];
                shorts[row] = new short[length];
                ints[row] = new int[length];
                longs[row] = new long[length];
                floats[row] = new float[length];
                doubles[row] = new double[length];
                step(row);
            }
        }

        @Override
        public void run() {
            step(getGlobalId());
        }

        void step(int row) {
            for (int i = 0; i < ints[row].length; i++) {
                booleans[row][i] = booleans[row][i] ? i % 2 == 0 : i % 3 == 0;
                bytes[row][i] += (byte) (i - row);
                chars[row][i] += (char) (i * 61 + row);
                shorts[row][i] -= (short) (i * 67 + row);
                ints[row][i] += i * 1_000_003 + row;
                longs[row][i] -= i * 1_000_000_000_039L + row;
                floats[row][i] += i + row;
                doubles[row][i] -= i + row;
            }
        }

        Object[] all() {
            return new Object[] {booleans, bytes, chars, shorts, ints, longs, floats, doubles};
        }
    }

    /** Rows of all sizes, so that they start, end and are cut everywhere in the runtime's pieces. */
    static final class Ragged {
        private static final int HUGE = 2_500_001;

        public static void main(String[] arguments) {
            Thread allocator = new Thread(() -> Stream.generate(() -> new byte[100_000]).forEach(Arrays::hashCode));
            allocator.setDaemon(true);
            allocator.start();
            check();
            check();
        }

        static void check() {
            int[] lengths = Stream.of(IntStream.range(0, 100_000).map(i -> i % 5), IntStream.of(HUGE),
                    IntStream.range(0, 3000).map(i -> 250 + i % 500)).flatMapToInt(part -> part).toArray();
            int[][] in = rows(lengths, 1);
            int[][] out = rows(lengths, 2);
            new Kernel() {
                @Override
                public void run() {
                    int row = getGlobalId();
                    for (int i = 0; i < out[row].length; i++) {
                        out[row][i] += in[row][i];
                    }
                }
            }.execute(lengths.length);
            assertTrue(Arrays.deepEquals(rows(lengths, 1), in), "the rows that are read have changed");
            assertTrue(Arrays.deepEquals(rows(lengths, 3), out), "the sums are wrong");
        }
    }

    @Test
    @Tag("kernel")
    void rowsOfEveryTypeGoUpAndComeBack() {
        AllTypes expected = new AllTypes();
        IntStream.range(0, LENGTHS.length).forEach(expected::step);
        AllTypes kernel = new AllTypes();
        kernel.execute(LENGTHS.length);
        assertArrayEquals(expected.all(), kernel.all());
    }

    @Test
    void longRowsMayLeaveGapsBeforeThem() {
        int[][] rows = {IntStream.range(0, 1031).toArray(), IntStream.range(1031, 2062).toArray()};
        Parallel.forEach(1031, 2, (x, y) -> rows[y][x] += 2062 - 1031 * y);
        int[] expected = IntStream.range(2062, 3093).toArray();
        assertArrayEquals(new int[][] {expected, expected}, rows);
    }

    @Test
    void tinyMiddlingAndHugeRowsTravelTogether() {
        Ragged.check();
    }

    @Test
    void theyAlsoPassThroughSlotsWithRealPinsWhileTheCollectorRuns(@TempDir Path folder) throws Exception {
        new ChildJvm(folder).option("-XX:-CheckJNICalls").option("-Xmn8m").option("-Dmerapi.transfer=staged")
                .option("-Dmerapi.fallback=never").option("-Dmerapi.cache=off").run(Ragged.class).succeeded();
    }

    @Test
    void rowsChangeOnceThoughTheHeapWasFullAtFirst() {
        int[] lengths = {2, 5000};
        int[][] counts = rows(lengths, 0);
        Mark[] made = new Mark[lengths.length];
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                int row = getGlobalId();
                counts[row][1]++;
                for (int i = 0; i < 5000; i++) {
                    made[row] = new Mark(row, i);
                }
            }
        };
        Execution first = kernel.execute(lengths.length);
        assertArrayEquals(new Mark[] {new Mark(0, 4999), new Mark(1, 4999)}, made);
        Execution second = kernel.execute(lengths.length);
        assertTrue(first.bytesUploaded() > second.bytesUploaded(), "the first execution was not repeated");
        assertEquals(2, counts[0][1]);
        assertEquals(2, counts[1][1]);
    }

    private static int[][] rows(int[] lengths, int factor) {
        int[][] rows = new int[lengths.length][];
        for (int row = 0; row < rows.length; row++) {
            rows[row] = new int[lengths[row]];
            for (int i = 0; i < lengths[row]; i++) {
                rows[row][i] = factor * (row * 7919 + i + 1);
            }
        }
        return rows;
    }
}
