package io.merapi.bridge;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.Execution;
import io.merapi.Kernel;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What travels in the device heap, and what comes back. */
class HeapTest {
    private static final int ROWS = 64;
    private static final int COLUMNS = 1024;
    private static final long MATRIX_BYTES = (long) ROWS * COLUMNS * Float.BYTES;
    private static final long BOOKKEEPING_BYTES = 4096;
    /** Each long row starts one. */
    private static final long CACHE_LINE_BYTES = 128;

    private static final class Link {
        int value;
        Link next;
        final double[] unused;

        Link(int value, Link next, double[] unused) {
            this.value = value;
            this.next = next;
            this.unused = unused;
        }
    }

    private record Sum(float value) {
    }

    @Test
    void rowsThatAreOnlyReadDoNotComeBack() {
        float[][] in = matrixOf(2);
        float[][] out = matrixOf(0);
        Execution done = new Kernel() {
            @Override
            public void run() {
                int row = getGlobalId() / COLUMNS;
                int column = getGlobalId() % COLUMNS;
                out[row][column] = in[row][column] + row;
            }
        }.execute(ROWS * COLUMNS);
        assertEquals(2 + ROWS - 1, out[ROWS - 1][COLUMNS - 1]);
        assertAbout(2 * MATRIX_BYTES, done.bytesUploaded());
        assertAbout(MATRIX_BYTES, done.bytesDownloaded());
    }

    @Test
    void newObjectsComeBackWithoutTheInput() {
        float[][] in = matrixOf(2);
        Sum[] sums = new Sum[ROWS];
        Execution done = new Kernel() {
            @Override
            public void run() {
                sums[getGlobalId()] = new Sum(in[getGlobalId()][0] + getGlobalId());
            }
        }.execute(ROWS);
        assertEquals(List.of(new Sum(2), new Sum(2 + ROWS - 1)), List.of(sums[0], sums[ROWS - 1]));
        assertAbout(0, done.bytesDownloaded());
    }

    @Test
    void unusedFieldsDoNotMove() {
        Link[] links = {new Link(1, null, new double[1 << 16]), new Link(2, null, new double[1 << 16])};
        Execution done = new Kernel() {
            @Override
            public void run() {
                links[getGlobalId()].value *= 3;
            }
        }.execute(links.length);
        assertEquals(List.of(3, 6), List.of(links[0].value, links[1].value));
        assertAbout(0, done.bytesUploaded());
    }

    @Test
    void anObjectChangedAfterItMovedToAnotherArrayComesBack() {
        Link[] from = {new Link(1, null, null), new Link(2, null, null)};
        Link[] to = new Link[2];
        new Kernel() {
            @Override
            public void run() {
                int i = getGlobalId();
                to[i] = from[i];
                to[i].value += 10;
            }
        }.execute(2);
        assertArrayEquals(from, to);
        assertEquals(List.of(11, 12), List.of(from[0].value, from[1].value));
    }

    @Test
    @Tag("extended")
    void aRingOfAMillionObjectsNeedsNeitherStackNorLocalReferences() {
        int count = 1_000_000;
        Link last = new Link(1, null, null);
        Link first = last;
        for (int i = 1; i < count; i++) {
            first = new Link(1, first, null);
        }
        last.next = first;
        Link[] start = {first};
        new Kernel() {
            @Override
            public void run() {
                Link link = start[0];
                int sum = 0;
                while (link.next != start[0]) {
                    sum += link.value;
                    link = link.next;
                }
                link.value += sum;
            }
        }.execute(1);
        assertEquals(count, last.value);
    }

    @Test
    void theHeapGrowsAndRemembersAndWorkIsAppliedOnce() {
        int length = 50_000;
        Link[] heads = new Link[2];
        int[] launches = new int[2];
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                int i = getGlobalId();
                launches[i]++;
                for (int made = 0; made < length; made++) {
                    heads[i] = new Link(made, heads[i], null);
                }
            }
        };
        Execution first = kernel.execute(2);
        assertArrayEquals(new int[] {1, 1}, launches);
        assertNotSame(heads[0], heads[1]);
        Link link = heads[1];
        for (int expected = length - 1; expected >= 0; expected--) {
            assertEquals(expected, link.value);
            link = link.next;
        }
        assertNull(link);

        Arrays.fill(heads, null);
        Execution second = kernel.execute(2);
        assertArrayEquals(new int[] {2, 2}, launches);
        assertTrue(second.bytesUploaded() < first.bytesUploaded(), "the second execution was launched as often");
    }

    @Test
    void aFaultComesAfterTheResultsAndHasTheKernelsFramesOverTheHosts() {
        Link[] links = {new Link(1, null, null)};
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                links[0].next = new Link(7, links[0], null);
                check(links[0].next.value);
            }

            private void check(int value) {
                if (value > 1) {
                    throw new IllegalStateException("value " + value + " of " + (value * 0.5f) + '!');
                }
            }
        };
        IllegalStateException thrown = assertThrows(IllegalStateException.class, () -> kernel.execute(1));
        assertEquals("value 7 of 3.5!", thrown.getMessage());
        assertSame(links[0], links[0].next.next);
        List<String> methods = Arrays.stream(thrown.getStackTrace()).map(StackTraceElement::getMethodName).toList();
        assertEquals(List.of("check", "run", "execute"), methods.subList(0, 3));
        assertTrue(methods.contains("aFaultComesAfterTheResultsAndHasTheKernelsFramesOverTheHosts"));
    }

    private static float[][] matrixOf(float value) {
        float[][] matrix = new float[ROWS][COLUMNS];
        Arrays.stream(matrix).forEach(row -> Arrays.fill(row, value));
        return matrix;
    }

    private static void assertAbout(long payload, long bytes) {
        long padding = payload / (COLUMNS * Float.BYTES) * CACHE_LINE_BYTES;
        assertTrue(bytes >= payload && bytes <= payload + padding + BOOKKEEPING_BYTES,
                bytes + " bytes moved, for " + payload);
    }
}
