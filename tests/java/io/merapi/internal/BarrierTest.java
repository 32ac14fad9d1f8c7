package io.merapi.internal;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.Atomics;
import io.merapi.Range;
import io.merapi.WorkItem;
import io.merapi.internal.pool.Launch;
import io.merapi.internal.pool.Watcher;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Barriers on Java threads: with one worker, with a group for each worker, and with groups that workers share. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BarrierTest {
    @ParameterizedTest
    @CsvSource({"1, 3, 17", "2, 100, 6", "2, 3, 64", "16, 1, 100", "16, 40, 7", "2, 50, 1"})
    void waitsForExactlyTheItemsThatHaveNotReturned(int workers, int groups, int size) {
        Random random = new Random(size);
        for (int round = 0; round < 8; round++) {
            int[] barriers = random.ints(groups * size, 0, 4).toArray();
            int[] starts = new int[barriers.length];
            int[] ends = new int[barriers.length];
            run(workers, Range.of(groups * size).withGroup(size), item -> {
                int me = item.globalId(0);
                int first = item.groupId(0) * size;
                int[] arrivals = item.localInts(4);
                Atomics.add(starts, me, 1);
                for (int passed = 0; passed < barriers[me]; passed++) {
                    int phase = passed;
                    Atomics.add(arrivals, phase, 1);
                    item.barrier();
                    assertEquals(Arrays.stream(barriers, first, first + size).filter(n -> n > phase).count(),
                            arrivals[phase]);
                    for (int other = first; other < first + size; other++) {
                        assertTrue(barriers[other] > phase || ends[other] == 1, "passed an item that is running");
                    }
                }
                ends[WorkItem.current().globalId(0)]++;
            }).ifPresent(Assertions::fail);
            int[] once = IntStream.generate(() -> 1).limit(barriers.length).toArray();
            assertArrayEquals(once, starts);
            assertArrayEquals(once, ends);
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 3, 17", "2, 100, 6", "2, 3, 64", "16, 1, 100"})
    void aFaultBreaksTheBarrier(int workers, int groups, int size) {
        for (int culprit : new int[] {0, size / 2, size - 1}) {
            for (int when : new int[] {0, 1}) {
                RuntimeException fault = new RuntimeException();
                boolean[] passed = {false};
                assertSame(fault, run(workers, Range.of(groups * size).withGroup(size), item -> {
                    for (int phase = 0; phase <= when; phase++) {
                        if (phase == when && item.globalId(0) == culprit) {
                            throw fault;
                        }
                        item.barrier();
                    }
                    if (item.groupId(0) == 0) {
                        passed[0] = true;
                    }
                }).orElseThrow());
                assertFalse(passed[0]);
            }
        }
    }

    @Test
    void largeGroupsTakeTurnsForThreads() {
        int size = 2100;
        int[] mirrored = new int[2 * size];
        run(4, Range.of(2 * size).withGroup(size), item -> {
            int[] ids = item.localInts(size);
            ids[item.localId(0)] = item.localId(0);
            item.barrier();
            mirrored[item.globalId(0)] = ids[size - 1 - item.localId(0)];
        }).ifPresent(Assertions::fail);
        assertArrayEquals(IntStream.range(0, 2 * size).map(i -> size - 1 - i % size).toArray(), mirrored);
    }

    @Test
    void eachGroupHasItsOwnZeroedArraysInThreeDimensions() {
        run(2, Range.of(8, 9, 10).withGroup(2, 3, 2), item -> {
            int[] count = item.localInts(1);
            long[] sum = item.localLongs(1);
            Atomics.add(count, 0, 1);
            Atomics.add(sum, 0, item.localId(0) + 2 * item.localId(1) + 6 * item.localId(2));
            item.barrier();
            assertEquals(12, count[0]);
            assertEquals(66, sum[0]);
        }).ifPresent(Assertions::fail);
    }

    @Test
    void everyTypeOfLocalArrayIsShared() {
        Object[] seen = new Object[2];
        run(2, Range.of(2), item -> seen[item.globalId(0)] = List.of(item.localInts(0), item.localLongs(1),
                item.localFloats(2), item.localDoubles(3), item.localShorts(4), item.localChars(5),
                item.localBytes(6), item.localBooleans(7))).ifPresent(Assertions::fail);
        assertEquals(seen[0], seen[1]);
        assertEquals(List.of(0, 1, 2, 3, 4, 5, 6, 7), ((List<?>) seen[0]).stream().map(Array::getLength).toList());
    }

    @Test
    void badLocalArraysThrow() {
        assertInstanceOf(NegativeArraySizeException.class, run(2, Range.of(4), item -> item.localInts(-1)).get());
        assertEquals("the items of a group disagree about its local array 0: int[0] and int[1]",
                run(1, Range.of(4), item -> item.localInts(item.localId(0))).orElseThrow().getMessage());
    }

    private static Optional<Throwable> run(int workers, Range range, Consumer<WorkItem> body) {
        return Launch.run(() -> () -> body.accept(WorkItem.current()), range, 0, workers, Watcher.NONE);
    }
}
