package io.merapi.internal;

import io.merapi.Execution;
import io.merapi.internal.pool.Item;
import io.merapi.internal.pool.Nesting;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/**
 * A launch on another thread, after the earlier ones of its kernel. Completing it from outside cancels the launch, and
 * the methods that wait then also wait until it has stopped.
 */
public final class AsyncLaunch extends CompletableFuture<Execution> {
    /** A kernel is here only while it has launches. The first of them is running, or about to. */
    private static final Map<Object, Deque<AsyncLaunch>> QUEUES = new IdentityHashMap<>();
    private static volatile boolean anyQueued;

    private final ClassLoader contextLoader = Thread.currentThread().getContextClassLoader();
    private final boolean isNested = Nesting.isInsideItem();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    /** Both are dropped after use, so that a future that is kept does not keep the kernel's data. */
    private Object kernel;
    private Function<Future<?>, Execution> launch;
    private volatile Thread runner;

    private AsyncLaunch(Object kernel, Function<Future<?>, Execution> launch) {
        this.kernel = kernel;
        this.launch = launch;
    }

    /** Queues a launch, which is given its own future to watch. */
    public static CompletableFuture<Execution> submit(Object kernel, Function<Future<?>, Execution> launch) {
        AsyncLaunch submitted = new AsyncLaunch(kernel, launch);
        synchronized (QUEUES) {
            if (!QUEUES.containsKey(kernel)) {
                Runners.POOL.execute(() -> submitted.run(null));
            }
            QUEUES.computeIfAbsent(kernel, key -> new ArrayDeque<>()).add(submitted);
            anyQueued = true;
        }
        return submitted;
    }

    /** Waits for the launches that a kernel has queued, unless the caller may be a part of one. */
    public static void awaitQueued(Object kernel) {
        if (!anyQueued || Item.isRunning()) {
            return;
        }
        AsyncLaunch last;
        synchronized (QUEUES) {
            Deque<AsyncLaunch> queue = QUEUES.get(kernel);
            if (queue == null || queue.getFirst().runner == Thread.currentThread()) {
                return;
            }
            last = queue.getLast();
        }
        last.awaitEndOrInterrupt();
        last.awaitResult();
    }

    /** An interrupt counts as it does for a running launch. */
    private void awaitEndOrInterrupt() {
        boolean interrupted = Thread.interrupted();
        try {
            ended.get(interrupted ? Control.GRACE_NANOS : Long.MAX_VALUE, TimeUnit.NANOSECONDS);
        } catch (InterruptedException | TimeoutException e) {
            interrupted = true;
            throw new CancellationException("the launch never began, since its thread was interrupted");
        } catch (ExecutionException e) {
            throw new AssertionError("the end itself cannot fail", e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** The stages that depend on a nested launch may launch kernels too, and the item may wait for those. */
    private void run(AsyncLaunch previous) {
        if (isNested) {
            Nesting.runForItem(() -> launchAndComplete(previous));
        } else {
            launchAndComplete(previous);
        }
    }

    private void launchAndComplete(AsyncLaunch previous) {
        if (previous != null) {
            previous.awaitResult();
        }
        Thread thread = Thread.currentThread();
        ClassLoader usualLoader = thread.getContextClassLoader();
        thread.setContextClassLoader(contextLoader);
        Thread.interrupted(); // an earlier task's business
        Function<Future<?>, Execution> work = launch;
        launch = null;
        runner = thread;
        Execution done = null;
        Throwable thrown = null;
        try {
            done = isDone() ? null : work.apply(this);
        } catch (Throwable e) {
            thrown = e;
        }
        // The next launch gets a thread first, since the stages that depend on this one may wait for it.
        startNext();
        runner = null;
        ended.complete(null);
        if (thrown == null) {
            complete(done);
        } else {
            completeExceptionally(thrown);
        }
        thread.setContextClassLoader(usualLoader);
    }

    /** For a launch that has ended, and so is a few instructions from having its result. */
    private void awaitResult() {
        while (!isDone()) {
            Thread.yield();
        }
    }

    private void startNext() {
        synchronized (QUEUES) {
            Deque<AsyncLaunch> queue = QUEUES.get(kernel);
            queue.removeFirst();
            AsyncLaunch next = queue.peekFirst();
            if (next != null) {
                Runners.POOL.execute(() -> next.run(this));
            } else {
                QUEUES.remove(kernel);
                anyQueued = !QUEUES.isEmpty();
            }
            kernel = null;
        }
    }

    /** A launch that was cancelled before it began will never touch anything. */
    private boolean isRunningElsewhere() {
        Thread thread = runner;
        return thread != null && thread != Thread.currentThread();
    }

    @Override
    public Execution join() {
        try {
            return super.join();
        } finally {
            if (isRunningElsewhere()) {
                ended.join();
            }
        }
    }

    @Override
    public Execution get() throws InterruptedException, ExecutionException {
        try {
            return super.get();
        } finally {
            if (isDone() && isRunningElsewhere()) {
                ended.get();
            }
        }
    }

    @Override
    public Execution get(long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        long start = System.nanoTime();
        try {
            return super.get(timeout, unit);
        } finally {
            if (isDone() && isRunningElsewhere()) {
                ended.get(unit.toNanos(timeout) - (System.nanoTime() - start), TimeUnit.NANOSECONDS);
            }
        }
    }

    /** Daemon threads that end when idle. This kind of pool adds one while a dependent stage waits for a future. */
    private static final class Runners {
        private static final String NAME = "merapi-async";
        private static final int LAUNCHES_AT_ONCE = 16;
        private static final int MAX_THREADS = 1024;
        private static final long IDLE_SECONDS = 2;
        static final Executor POOL = new ForkJoinPool(LAUNCHES_AT_ONCE, Runners::newThread, null, true, 0, MAX_THREADS,
                1, pool -> true, IDLE_SECONDS, TimeUnit.SECONDS);

        /** A worker inherits its maker's thread-local values, which would keep an application's class loader alive. */
        private static ForkJoinWorkerThread newThread(ForkJoinPool pool) {
            ForkJoinWorkerThread[] made = new ForkJoinWorkerThread[1];
            Thread maker = new Thread(null,
                    () -> made[0] = ForkJoinPool.defaultForkJoinWorkerThreadFactory.newThread(pool), NAME, 0, false);
            maker.start();
            boolean interrupted = false;
            while (maker.isAlive()) {
                try {
                    maker.join();
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
            made[0].setName(NAME);
            return made[0];
        }
    }
}
