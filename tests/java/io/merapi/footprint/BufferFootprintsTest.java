package io.merapi.footprint;

import static io.merapi.footprint.Costs.assertIntsMoved;
import static io.merapi.footprint.Costs.checksKept;
import static io.merapi.footprint.Costs.ints;
import static io.merapi.language.support.Launches.launch;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrowsExactly;

import io.merapi.Execution;
import io.merapi.language.support.Each;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;

/** Direct buffers get the proofs and footprints of arrays. */
class BufferFootprintsTest {
    private static final int LENGTH = 10_000;

    private static IntBuffer direct(IntUnaryOperator element) {
        return ByteBuffer.allocateDirect(LENGTH * Integer.BYTES).order(ByteOrder.nativeOrder()).asIntBuffer()
                .put(0, ints(LENGTH, element));
    }

    private static Each copy(IntBuffer source, int from, IntBuffer target, int to) {
        return new Each(i -> target.put(to + i, source.get(from + i)));
    }

    @Test
    void onlyThePartsInUseMoveAndNoCheckRemains() {
        IntBuffer target = direct(i -> -7);
        Execution done = launch(copy(direct(i -> i), 5001, target, 303), 100);
        assertIntsMoved(100, 100, done);
        assertEquals(0, checksKept(done));
        assertEquals(direct(i -> i >= 303 && i < 403 ? i - 303 + 5001 : -7), target);
    }

    @Test
    void aSlicesOwnLimitCountsAlthoughItsMemoryGoesOn() {
        IntBuffer all = direct(i -> i);
        IntBuffer slice = all.slice(10, 100);
        assertEquals(0, checksKept(launch(copy(all, 5000, slice, 0), 100)));
        assertThrowsExactly(IndexOutOfBoundsException.class, () -> launch(copy(all, 5000, slice, 0), 101));
        assertEquals(direct(i -> i >= 10 && i < 110 ? i - 10 + 5000 : i), all);
    }

    @Test
    void theWiderValuesOfAByteBufferAreProvedToo() {
        ByteBuffer bytes = ByteBuffer.allocateDirect(400);
        Each count = new Each(i -> bytes.putInt(4 * i, bytes.getInt(4 * i) + i));
        assertEquals(0, checksKept(launch(count, 100)));
        assertEquals(99, bytes.getInt(396));
    }
}
