package io.merapi.internal;

import static io.merapi.internal.Jobs.entryOf;
import static io.merapi.internal.Jobs.id;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.Execution;
import io.merapi.Range;
import io.merapi.language.support.Launches;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("kernel")
class PassesTest {
    private static final int ITEMS = 32;

    /** Each pass fills a row from what other items left in the row before. */
    static final class Rows implements Runnable {
        final int[] rows;

        Rows(int passes) {
            rows = new int[(passes + 1) * ITEMS];
        }

        void step(int pass, int i) {
            rows[(pass + 1) * ITEMS + i] = rows[pass * ITEMS + (i + 21) % ITEMS] * 3 + pass + i;
        }

        @Override
        public void run() {
            step(Passes.id(), id());
        }
    }

    static final class Counter implements Runnable {
        final int[] counts = new int[2];

        @Override
        public void run() {
            counts[id()]++;
        }
    }

    private static Execution run(Runnable kernel, int items, Passes passes) {
        return Jobs.run(Job.of(entryOf(kernel), Range.of(items)).withPasses(passes));
    }

    private static int[] rowsAfter(int passes) {
        Rows expected = new Rows(passes);
        for (int k = 0; k < passes * ITEMS; k++) {
            expected.step(k / ITEMS, k % ITEMS);
        }
        return expected.rows;
    }

    @Test
    void eachPassSeesTheOneBeforeAndDataMovesOnce() {
        Rows kernel = new Rows(5);
        Passes passes = new Passes(5);
        Execution done = run(kernel, ITEMS, passes);
        assertArrayEquals(rowsAfter(5), kernel.rows);
        assertEquals(4, passes.current());
        assertEquals(Launches.onOpenCl() ? 4L * 5 * ITEMS : 0, done.bytesDownloaded());
    }

    @Test
    void aJobWithoutPassesIsPassZero() {
        Rows kernel = new Rows(1);
        Jobs.run(Job.of(entryOf(kernel), Range.of(ITEMS)));
        assertArrayEquals(rowsAfter(1), kernel.rows);
    }

    @Test
    void aFaultMakesItsPassTheLast() {
        Rows kernel = new Rows(3);
        Passes passes = new Passes(9);
        assertThrows(ArrayIndexOutOfBoundsException.class, () -> run(kernel, ITEMS, passes));
        assertArrayEquals(rowsAfter(3), kernel.rows);
        assertEquals(3, passes.current());
    }

    @Test
    void nothingRunsWithoutPassesOrAfterCancellation() {
        Counter kernel = new Counter();
        run(kernel, 2, new Passes(0));
        Passes cancelled = new Passes(3);
        cancelled.cancel();
        run(kernel, 2, cancelled);
        assertArrayEquals(new int[2], kernel.counts);
        assertEquals(-1, cancelled.current());
        assertThrows(IllegalArgumentException.class, () -> new Passes(-1));
    }

    @Test
    void anotherThreadCancelsAndTheFinishedPassesCount() {
        Counter kernel = new Counter();
        Passes passes = new Passes(Integer.MAX_VALUE);
        CompletableFuture<Execution> launch = CompletableFuture.supplyAsync(() -> run(kernel, 2, passes));
        while (passes.current() < 3 && !launch.isDone()) {
            Thread.yield();
        }
        passes.cancel();
        launch.join();
        assertTrue(passes.current() >= 3);
        assertArrayEquals(new int[] {passes.current() + 1, passes.current() + 1}, kernel.counts);
    }
}
