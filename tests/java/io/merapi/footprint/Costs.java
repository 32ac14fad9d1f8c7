package io.merapi.footprint;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.merapi.Execution;
import io.merapi.Kernel;
import io.merapi.internal.Report;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** What the tests of this package ask of a launch. */
final class Costs {
    private Costs() {
    }

    static int[] ints(int length, IntUnaryOperator element) {
        int[] array = new int[length];
        Arrays.setAll(array, element);
        return array;
    }

    static int checksKept(Execution execution) {
        return ((Report) execution).costs().checksKept();
    }

    static int slices(Execution execution) {
        return ((Report) execution).costs().slices();
    }

    static void assertIntsMoved(long up, long down, Execution execution) {
        assertEquals(up * Integer.BYTES, execution.bytesUploaded(), "bytes up");
        assertEquals(down * Integer.BYTES, execution.bytesDownloaded(), "bytes down");
    }

    static void assertBadIndex(int index, int length, Kernel kernel, int items) {
        assertEquals("Index " + index + " out of bounds for length " + length,
                assertThrows(ArrayIndexOutOfBoundsException.class, () -> kernel.execute(items)).getMessage());
    }
}
