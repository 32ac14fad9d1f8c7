package io.merapi.internal.pool;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;

/** A copy that cannot be made is replaced by its template, which nothing but these tests and the clock would notice. */
class SpecializedTest {
    private record Store(long[] out, long offset, IntSupplier value) implements Runnable {
        @Override
        public void run() {
            out[0] = offset + value.getAsInt() + 10_000_000_000L;
        }
    }

    private record Twice(IntSupplier value) implements IntSupplier {
        @Override
        public int getAsInt() {
            return 2 * value.getAsInt();
        }
    }

    @Test
    void eachLambdaClassHasItsOwnWrapperAndLoop() {
        IntSupplier one = () -> 1;
        Runnable first = copy(new long[1], one);
        Runnable other = copy(new long[1], () -> 2);
        assertTrue(first.getClass().isHidden());
        assertSame(first.getClass(), copy(new long[1], one).getClass());
        assertNotSame(first.getClass(), other.getClass());
        assertNotSame(BodyClass.of(first).loopClass(), BodyClass.of(other).loopClass());
    }

    @Test
    void nestedWrappersAreCopiedWithTheirValues() {
        long[] out = new long[1];
        Runnable nested = copy(out, new Twice(() -> 3));
        nested.run();
        assertArrayEquals(new long[] {10_000_000_106L}, out);
        assertNotSame(nested.getClass(), copy(out, new Twice(() -> 4)).getClass());
    }

    private static Runnable copy(long[] out, IntSupplier value) {
        return Specialized.copyOf(new Store(out, 100, value));
    }
}
