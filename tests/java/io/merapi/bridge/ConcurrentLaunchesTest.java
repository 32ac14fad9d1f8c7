package io.merapi.bridge;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.merapi.Device;
import io.merapi.Kernel;
import io.merapi.Resident;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;

/** Launches from several threads that write different parts of the same objects. */
class ConcurrentLaunchesTest {
    private static final int LAUNCHES = 200;

    private static void onTwoThreads(IntConsumer launch) {
        IntConsumer repeatedly = side -> {
            for (int k = 0; k < LAUNCHES; k++) {
                launch.accept(side);
            }
        };
        CompletableFuture<Void> other = CompletableFuture.runAsync(() -> repeatedly.accept(1));
        repeatedly.accept(0);
        other.join();
    }

    @Test
    void eachKeepsItsHalfOfAnArray() {
        int[] halves = new int[2];
        onTwoThreads(side -> new Kernel() {
            @Override
            public void run() {
                halves[side]++;
            }
        }.execute(1));
        assertArrayEquals(new int[] {LAUNCHES, LAUNCHES}, halves);
    }

    @Test
    void aRowIsOneArrayHoweverItIsReached() {
        int[] row = new int[2];
        IntConsumer asRow = side -> new Kernel() {
            final int[][] rows = {row};

            @Override
            public void run() {
                rows[0][side]++;
            }
        }.execute(1);
        IntConsumer asField = side -> new Kernel() {
            @Override
            public void run() {
                row[side]++;
            }
        }.execute(1);
        onTwoThreads(asRow);
        onTwoThreads(side -> (side == 0 ? asRow : asField).accept(side));
        assertArrayEquals(new int[] {2 * LAUNCHES, 2 * LAUNCHES}, row);
    }

    @Test
    void keepingAnArrayWaitsForTheLaunchThatWritesIt() {
        int[] counter = new int[1];
        Kernel count = new Kernel() {
            @Override
            public void run() {
                counter[0]++;
            }
        };
        onTwoThreads(side -> {
            try (Resident kept = side == 0 ? Device.best().keep() : Device.best().keep(counter)) {
                assertEquals(kept.device(), count.execute(1).device());
            }
        });
        assertEquals(2 * LAUNCHES, counter[0]);
    }

    @Test
    void aSharedCounterMissesNothing() {
        AtomicInteger counter = new AtomicInteger();
        onTwoThreads(side -> new Kernel() {
            @Override
            public void run() {
                counter.addAndGet(side + 1);
            }
        }.execute(1));
        assertEquals(3 * LAUNCHES, counter.get());
    }
}
