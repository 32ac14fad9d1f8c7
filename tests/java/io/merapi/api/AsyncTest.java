package io.merapi.api;

import static io.merapi.language.support.Launches.onOpenCl;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.merapi.Device;
import io.merapi.Execution;
import io.merapi.Kernel;
import io.merapi.Range;
import io.merapi.Resident;
import io.merapi.language.support.Each;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Asynchronous launches, and ending and following any launch. */
@Tag("kernel")
class AsyncTest {
    /** A callback holds up only the launching thread, so the pool's other workers would finish meanwhile. */
    private static final Device DEVICE = onOpenCl() ? Device.best() : Device.sequential();
    /** Enough for several slices that each fill the device. */
    private static final Range MANY = Range.of(Math.min(DEVICE.computeUnits(), 256) << 15);
    private static final Range ONE = Range.of(1);
    /** A device with its own memory runs three slices ahead, and others may be using it while it is timed. */
    private static final long LONG_MILLIS = DEVICE.type() == Device.Type.GPU ? 600 : 100;
    private static int longRounds = 1;

    /** Appends its size to the digits of each element. */
    static final class Append extends Kernel {
        final long[] digits;
        final int rounds;

        Append(int length, int rounds) {
            digits = new long[length];
            this.rounds = rounds;
        }

        @Override
        public void run() {
            int noise = getGlobalId() + 1;
            for (int round = 0; round < rounds; round++) {
                noise ^= noise << 13;
                noise ^= noise >>> 17;
            }
            digits[getGlobalId()] = 10 * digits[getGlobalId()] + (noise == 0 ? 0 : 1 + getGlobalSize() % 9);
        }
    }

    @BeforeAll
    static void findWorkThatIsLong() {
        for (int longRuns = 0; longRuns < 2;) {
            if (longKernel().execute(DEVICE, MANY).kernelTime().toMillis() >= LONG_MILLIS) {
                longRuns++;
            } else {
                longRuns = 0;
                longRounds *= 2;
            }
        }
    }

    private static Append longKernel() {
        return new Append(MANY.size(0), longRounds);
    }

    private static void assertEndedEarly(Append kernel) {
        assertArrayEquals(new long[] {0, 1 + MANY.size(0) % 9},
                Arrays.stream(kernel.digits).distinct().sorted().toArray());
    }

    /** Holds a launch at its first report of progress. */
    private static final class Pause implements DoubleConsumer {
        final CompletableFuture<Void> reached = new CompletableFuture<>();
        final CompletableFuture<Void> over = new CompletableFuture<>();

        @Override
        public void accept(double share) {
            reached.complete(null);
            over.join();
        }
    }

    @Test
    void launchesOfAKernelRunInOrderWhetherOrNotOneFails() {
        Append kernel = new Append(4, 0);
        Pause pause = new Pause();
        List<CompletableFuture<Execution>> futures = List.of(kernel.executeAsync(DEVICE, ONE, pause),
                kernel.executeAsync(2), kernel.executeAsync(Range.of(3)), kernel.executeAsync(DEVICE, Range.of(4)));
        pause.reached.join();
        assertEquals(onOpenCl(), new Append(1, 0).executeAsync(1).join().device().isOpenCl());
        assertTrue(futures.stream().noneMatch(CompletableFuture::isDone));
        pause.over.complete(null);
        kernel.execute(1);
        assertTrue(futures.stream().allMatch(CompletableFuture::isDone));
        assertArrayEquals(new long[] {23452, 345, 45, 5}, kernel.digits);

        Append empty = new Append(0, 0);
        CompletableFuture<Execution> failed = empty.executeAsync(1);
        empty.executeAsync(0).join();
        assertTrue(failed.isDone());
        assertInstanceOf(ArrayIndexOutOfBoundsException.class,
                assertThrows(CompletionException.class, failed::join).getCause());
    }

    @Test
    void anInterruptEndsTheWaitForEarlierLaunches() {
        Append kernel = new Append(2, 0);
        Pause pause = new Pause();
        CompletableFuture<Execution> earlier = kernel.executeAsync(DEVICE, ONE, pause);
        pause.reached.join();
        Thread caller = Thread.currentThread();
        CompletableFuture.delayedExecutor(50, MILLISECONDS).execute(caller::interrupt);
        try {
            assertThrows(CancellationException.class, () -> kernel.execute(2));
            assertTrue(Thread.interrupted());
        } finally {
            pause.over.complete(null);
        }
        earlier.join();
        assertArrayEquals(new long[] {2, 0}, kernel.digits);
    }

    @Test
    void aDependentStageMayLaunchTheKernelAgainAndWait() {
        Append kernel = new Append(2, 0);
        Pause pause = new Pause();
        CompletableFuture<Execution> first = kernel.executeAsync(DEVICE, ONE, pause);
        CompletableFuture<Execution> second = kernel.executeAsync(2);
        CompletableFuture<Execution> chain = first.thenApply(done -> {
            second.join();
            return kernel.execute(1);
        });
        pause.over.complete(null);
        chain.join();
        assertArrayEquals(new long[] {232, 3}, kernel.digits);
    }

    @Test
    void aLaunchThatIsCancelledBeforeItBeginsNeverRuns() {
        Append kernel = new Append(2, 0);
        Pause pause = new Pause();
        kernel.executeAsync(DEVICE, ONE, pause);
        CompletableFuture<Execution> dropped = kernel.executeAsync(2);
        assertTrue(dropped.cancel(false));
        assertThrows(CancellationException.class, dropped::join);
        pause.over.complete(null);
        kernel.execute(1);
        assertArrayEquals(new long[] {22, 0}, kernel.digits);
    }

    @Test
    @SuppressWarnings("try")
    void cancellingEndsARunningLaunchAndKeepsWhatItWrote() {
        Append kernel = longKernel();
        try (Resident kept = DEVICE.keep(kernel.digits)) {
            Pause pause = new Pause();
            CompletableFuture<Execution> running = kernel.executeAsync(DEVICE, MANY, pause);
            pause.reached.join();
            assertTrue(running.cancel(true));
            assertThrows(TimeoutException.class, () -> running.get(1, MILLISECONDS), "it has not stopped yet");
            pause.over.complete(null);
            assertThrows(CancellationException.class, running::join);
        }
        assertEndedEarly(kernel);
    }

    @Test
    void anInterruptEndsALongLaunchAndIsKept() {
        Append kernel = longKernel();
        assertThrows(CancellationException.class,
                () -> kernel.execute(DEVICE, MANY, share -> Thread.currentThread().interrupt()));
        assertTrue(Thread.interrupted());
        assertEndedEarly(kernel);
    }

    @Test
    void anotherThreadEndsALaunchOnThePoolThatWouldTakeYears() {
        Range endless = Range.of(Integer.MAX_VALUE, Integer.MAX_VALUE);
        CompletableFuture<Void> begun = new CompletableFuture<>();
        Each kernel = new Each(i -> begun.complete(null));
        Thread caller = Thread.currentThread();
        begun.thenRunAsync(caller::interrupt);
        assertThrows(CancellationException.class, () -> kernel.execute(Device.threadPool(), endless));
        assertTrue(Thread.interrupted());
        CompletableFuture<Execution> late =
                kernel.executeAsync(Device.threadPool(), endless).orTimeout(20, MILLISECONDS);
        assertInstanceOf(TimeoutException.class, assertThrows(CompletionException.class, late::join).getCause());
        kernel.execute(Device.threadPool(), ONE);
    }

    @Test
    void aPendingInterruptEndsOnlyALaunchThatTakesOverASecond() {
        Append brief = new Append(1, 0);
        Append slow = longKernel();
        Thread.currentThread().interrupt();
        brief.execute(1);
        assertThrows(CancellationException.class, () -> slow.execute(DEVICE, MANY,
                share -> new CompletableFuture<Void>().completeOnTimeout(null, 1100, MILLISECONDS).join()));
        assertTrue(Thread.interrupted());
        assertEquals(2, brief.digits[0]);
    }

    @Test
    void progressRisesToOneOnTheLaunchingThread() {
        Append kernel = longKernel();
        List<Double> shares = new ArrayList<>();
        Thread caller = Thread.currentThread();
        kernel.execute(DEVICE, MANY, share -> {
            assertSame(caller, Thread.currentThread());
            shares.add(share);
        });
        assertTrue(shares.size() > 1 && shares.size() <= 101 && shares.get(0) > 0, shares::toString);
        assertTrue(IntStream.range(1, shares.size()).allMatch(i -> shares.get(i - 1) < shares.get(i)),
                shares::toString);
        assertEquals(1, shares.get(shares.size() - 1));
        assertFalse(Arrays.stream(kernel.digits).anyMatch(digit -> digit == 0));
    }

    @Test
    void whatTheCallbackThrowsEndsTheLaunch() {
        Append kernel = longKernel();
        RuntimeException enough = new RuntimeException();
        assertSame(enough, assertThrows(RuntimeException.class, () -> kernel.execute(DEVICE, MANY, share -> {
            throw enough;
        })));
        assertEndedEarly(kernel);
    }

    @Test
    void aCallbackThatMovesTheLaunchsOwnDataIsRefused() {
        assumeTrue(onOpenCl());
        Append kernel = longKernel();
        try (Resident kept = DEVICE.keep(kernel.digits)) {
            assertThrows(IllegalStateException.class,
                    () -> kernel.execute(DEVICE, MANY, share -> kept.download(kernel.digits)));
        }
        assertEndedEarly(kernel);
    }

    @Test
    void nullsAreRefusedAtOnce() {
        Append kernel = new Append(1, 0);
        assertThrows(NullPointerException.class, () -> kernel.executeAsync(null, ONE));
        assertThrows(NullPointerException.class, () -> kernel.executeAsync(DEVICE, null));
        assertThrows(NullPointerException.class, () -> kernel.executeAsync(DEVICE, ONE, null));
    }
}
