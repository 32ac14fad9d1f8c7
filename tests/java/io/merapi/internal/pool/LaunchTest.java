package io.merapi.internal.pool;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.merapi.Atomics;
import io.merapi.Range;
import io.merapi.WorkItem;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LaunchTest {
    /** Its launch looks brief, but lasts long enough for the lookout to see it. */
    private static final class SlowTable {
        static final int[] IDS = new int[8];

        static {
            run(Range.of(IDS.length), 2, Float.MIN_NORMAL, item -> {
                LockSupport.parkNanos(5_000_000);
                IDS[item.globalId(0)] = item.globalId(0);
            });
        }
    }

    @Test
    void eachItemRunsOnceWhicheverIsTheFirstToUseItsGroup() {
        Random random = new Random(1);
        for (int round = 0; round < 600; round++) {
            int[] group = random.ints(3, 1, 4).toArray();
            int[] size = IntStream.of(group).map(side -> side * (1 + random.nextInt(7))).toArray();
            Range range = Range.of(size[0], size[1], size[2]).withGroup(group);
            int[] runs = new int[size[0] * size[1] * size[2]];
            int special = random.nextInt(runs.length);
            boolean waits = random.nextBoolean();
            run(range, 1 + random.nextInt(3), round % 4 == 0 ? Float.MAX_VALUE : Float.MIN_NORMAL, item -> {
                int id = (item.globalId(2) * size[1] + item.globalId(1)) * size[0] + item.globalId(0);
                if (id == special && waits) {
                    item.barrier();
                } else if (id == special) {
                    item.localInts(1);
                }
                for (int dimension = 0; dimension < 3; dimension++) {
                    assertEquals(item.globalId(dimension) / group[dimension], item.groupId(dimension));
                    assertEquals(item.globalId(dimension) % group[dimension], item.localId(dimension));
                }
                Atomics.add(runs, id, 1);
            });
            assertArrayEquals(IntStream.of(runs).map(count -> 1).toArray(), runs, range + ", item " + special);
        }
    }

    @Test
    void aGroupKeepsItsLocalArraysWhenALateItemIsTheFirstToAsk() {
        for (int workers = 1; workers <= 2; workers++) {
            int[] tickets = new int[64 * 64];
            run(Range.of(64, 64).withGroup(4, 4), workers, Float.MIN_NORMAL, item -> {
                if (item.localId(1) >= 2) {
                    Atomics.add(tickets, item.groupId(1) * 16 + item.groupId(0), Atomics.add(item.localInts(1), 0, 1));
                }
            });
            assertTrue(IntStream.of(tickets).limit(256).allMatch(sum -> sum == IntStream.range(0, 8).sum()));
        }
    }

    @Test
    void oneWorkerFinishesAGroupBeforeTheNext() {
        List<Integer> order = new ArrayList<>();
        run(Range.of(4, 2).withGroup(2, 2), 1, Float.MIN_NORMAL,
                item -> order.add(item.globalId(1) * 4 + item.globalId(0)));
        assertEquals(List.of(0, 1, 4, 5, 2, 3, 6, 7), order);
    }

    @Test
    void groupIdsAreExactUpToTheLargestRange() {
        Random random = new Random(2);
        for (int round = 0; round < 100_000; round++) {
            int groupSize = Math.max(1, random.nextInt() >>> 1 + random.nextInt(31));
            int lastStart = Integer.MAX_VALUE / groupSize * groupSize;
            for (int id : new int[] {0, groupSize - 1, groupSize, lastStart - 1, lastStart, Integer.MAX_VALUE}) {
                assertEquals(id / groupSize, Axis.of(lastStart, groupSize).groupOf(id));
            }
        }
    }

    @Test
    void aLaunchThatLookedBriefGetsHelpWhileItsFirstItemRuns() {
        assumeTrue(Launch.maxWorkers() > 1);
        Phaser both = new Phaser(2);
        run(Range.of(2), 2, Float.MIN_NORMAL, item -> both.arriveAndAwaitAdvance());
        assertEquals(1, both.getPhase());
    }

    @Test
    void aStaticInitialiserGetsNoHelpLater() {
        assertArrayEquals(IntStream.range(0, 8).toArray(), SlowTable.IDS);
    }

    @Test
    void aWatcherHearsOfProgressOnTheCallerAndCanEndTheLaunch() {
        Thread caller = Thread.currentThread();
        Range endless = Range.of(1 << 30, 1 << 30);
        AtomicLong reached = new AtomicLong();
        CancellationException cancelled = new CancellationException();
        Watcher watcher = new Watcher() {
            @Override
            public void checkpoint() {
                if (reached.get() > 1_000_000) {
                    throw cancelled;
                }
            }

            @Override
            public void progress(long done, long total) {
                assertSame(caller, Thread.currentThread());
                assertEquals(1L << 60, total);
                assertTrue(done > reached.getAndSet(done));
            }
        };
        assertEquals(Optional.of(cancelled), Launch.run(() -> WorkItem::current, endless, 0, 2, watcher));
    }

    @Test
    void theLanesOfWorkersThatNeverComeAreRunByTheOthers() {
        for (Range range : new Range[] {Range.of(100_003), Range.of(40_960).withGroup(8192), Range.of(301, 203)}) {
            int width = range.size(0);
            AtomicIntegerArray runs = new AtomicIntegerArray(width * range.size(1));
            Runnable body = () -> runs.incrementAndGet(WorkItem.current().globalId(1) * width
                    + WorkItem.current().globalId(0));
            assertEquals(Optional.empty(), Launch.run(() -> body, range, 0, 4 * Launch.maxWorkers() + 3, Watcher.NONE));
            assertEquals(runs.length(), IntStream.range(0, runs.length()).filter(i -> runs.get(i) == 1).count());
        }
    }

    @Test
    void aCancelledLaunchFinishesTheGroupsThatHaveBegun() {
        AtomicLong before = new AtomicLong();
        AtomicLong after = new AtomicLong();
        CancellationException cancelled = new CancellationException();
        Runnable body = () -> {
            before.incrementAndGet();
            WorkItem.current().barrier();
            after.incrementAndGet();
        };
        Watcher watcher = new Watcher() {
            @Override
            public void checkpoint() {
                if (before.get() > 500) {
                    throw cancelled;
                }
            }

            @Override
            public void progress(long done, long total) {
                assertTrue(done <= total);
            }
        };
        assertEquals(Optional.of(cancelled), Launch.run(() -> body, Range.of(1 << 30).withGroup(8), 0, 2, watcher));
        assertEquals(before.get(), after.get());
        assertEquals(0, after.get() % 8);
    }

    @Test
    void aBarrierEndsWhenOtherThreadsGetNoBody() {
        Thread caller = Thread.currentThread();
        IllegalStateException refusal = new IllegalStateException();
        assertEquals(Optional.of(refusal), Launch.run(() -> {
            if (Thread.currentThread() != caller) {
                throw refusal;
            }
            return () -> WorkItem.current().barrier();
        }, Range.of(64).withGroup(8), 0, 1, Watcher.NONE));
    }

    /** Runs as if items had taken so long before. */
    private static void run(Range range, int workers, float nanosPerItem, Consumer<WorkItem> code) {
        Runnable body = () -> code.accept(WorkItem.current());
        BodyClass.of(body).remember(nanosPerItem);
        Launch.run(() -> body, range, 0, workers, Watcher.NONE).ifPresent(thrown -> {
            throw new AssertionError(thrown);
        });
    }
}
