package io.merapi.parallel;

import static io.merapi.language.support.Launches.onOpenCl;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.merapi.Execution;
import io.merapi.Parallel;
import io.merapi.Range;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("kernel")
class ForEachTest {
    @Test
    void aLineCallsEachIndexOnceAndThrowsWhatTheBodyThrows() {
        for (int size : new int[] {0, 1, 257}) {
            int[] out = new int[size + 1];
            assertOnDevice(addIndices(out, size));
            assertArrayEquals(IntStream.rangeClosed(0, size).map(i -> i < size ? i + 1 : 0).toArray(), out);
        }
        Throwable thrown = assertThrows(ArrayIndexOutOfBoundsException.class, () -> addIndices(new int[5], 6));
        assertEquals("Index 5 out of bounds for length 5", thrown.getMessage());
        assertEquals("ForEachTest.java", thrown.getStackTrace()[0].getFileName());
    }

    @Test
    void aRectangleGivesXThenY() {
        int[] out = new int[7 * 3];
        assertOnDevice(Parallel.forEach(7, 3, (x, y) -> out[y * 7 + x] += 100 + 10 * y + x));
        assertArrayEquals(IntStream.range(0, out.length).map(i -> 100 + i / 7 * 10 + i % 7).toArray(), out);
    }

    @Test
    void aBoxGivesXThenYThenZ() {
        int[] out = new int[5 * 3 * 2];
        assertOnDevice(Parallel.forEach(5, 3, 2, (x, y, z) -> out[(z * 3 + y) * 5 + x] += 100 * z + 10 * y + x));
        assertArrayEquals(IntStream.range(0, out.length).map(i -> i / 15 * 100 + i / 5 % 3 * 10 + i % 5).toArray(),
                out);
    }

    @Test
    void itemsShareLocalArraysAcrossABarrier() {
        int[] out = new int[12];
        assertOnDevice(Parallel.forEach(Range.of(12).withGroup(4), item -> {
            int[] shared = item.localInts(4);
            shared[item.localId(0)] = item.globalId(0);
            item.barrier();
            out[item.globalId(0)] = shared[3 - item.localId(0)];
        }));
        assertArrayEquals(new int[] {3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8}, out);
    }

    private static Execution addIndices(int[] out, int size) {
        return Parallel.forEach(size, i -> out[i] += i + 1);
    }

    private static void assertOnDevice(Execution done) {
        assertEquals(onOpenCl(), done.device().isOpenCl(), done::toString);
    }
}
