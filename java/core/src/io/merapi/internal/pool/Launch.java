package io.merapi.internal.pool;

import io.merapi.Range;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * One run of a kernel on Java threads. Workers claim chunks until none is left. The calling thread is one of them and
 * needs no other, so nested and concurrent launches cannot starve each other.
 */
public final class Launch {
    /** Less work than this is done before help could arrive. */
    private static final long BRIEF_NANOS = 20_000;
    /** Counting the items that are done disturbs every worker. */
    private static final long PROGRESS_NANOS = 100_000;
    private static final String INITIALIZER = "<clinit>";

    private final Supplier<Runnable> bodies;
    private final int pass;
    private final Grid grid;
    private final int workers;
    private final Watcher watcher;
    private final Chunks chunks;
    private final Thread caller = Thread.currentThread();
    private final ClassLoader contextLoader = caller.getContextClassLoader();
    private final AtomicReference<Throwable> failure = new AtomicReference<>();
    private final Relay relay;
    /** Whether it has been decided if helpers may join. */
    private final AtomicBoolean decided = new AtomicBoolean();
    private final AtomicInteger vacancies;
    /** The threads at work. Once it has fallen to zero the launch is over, and it never rises again. */
    private final AtomicInteger active = new AtomicInteger(1);
    private final Semaphore over = new Semaphore(0);
    private int sightings;

    private Launch(Supplier<Runnable> bodies, Grid grid, int pass, int workers, Watcher watcher, long firstGroup,
            long endGroup) {
        this.bodies = bodies;
        this.pass = pass;
        this.grid = grid;
        this.workers = workers;
        this.watcher = watcher;
        relay = new Relay(this, grid.groupVolume(), workers);
        chunks = new Chunks(relay, grid.groupVolume(), firstGroup, endGroup, workers);
        vacancies = new AtomicInteger(workers - 1);
    }

    /** Returns how many threads can usefully work on one launch. */
    public static int maxWorkers() {
        return Threads.PROCESSORS;
    }

    /**
     * Calls a body once for each item of a range that is not empty. When this returns, no item is running any more.
     *
     * @param bodies asked by each thread that runs items
     * @return the first thing that an item or the watcher threw
     */
    public static Optional<Throwable> run(Supplier<Runnable> bodies, Range range, int pass, int maxWorkers,
            Watcher watcher) {
        Grid grid = Grid.of(range);
        int workers = (int) Math.min(maxWorkers, grid.itemCount());
        return new Launch(bodies, grid, pass, workers, watcher, 0, grid.groupCount()).run();
    }

    /** Runs on one worker, starting each group only when every item of the one before has ended. */
    public static Optional<Throwable> runGroupByGroup(Supplier<Runnable> bodies, Range range, int pass,
            Watcher watcher) {
        Grid grid = Grid.of(range);
        Optional<Throwable> thrown = Optional.empty();
        for (long number = 0; number < grid.groupCount() && thrown.isEmpty(); number++) {
            thrown = new Launch(bodies, grid, pass, 1, watcher, number, number + 1).run();
        }
        return thrown;
    }

    private Optional<Throwable> run() {
        work(this::lead, true);
        if (workers > 1) {
            Lookout.forget(this);
            if (decided.get()) {
                Helper.withdraw(this);
            }
        }
        if (active.get() > 0) {
            long start = System.nanoTime();
            while (active.get() > 0 && System.nanoTime() - start < Threads.SPIN_NANOS) {
                Thread.onSpinWait();
            }
            over.acquireUninterruptibly();
        }
        return Optional.ofNullable(failure.get());
    }

    /** The calling thread's work. It asks for help as soon as the launch does not look brief. */
    private void lead(Walk walk) {
        BodyClass bodyClass = walk.bodyClass();
        long total = grid.itemCount();
        if (workers > 1 && bodyClass.nanosPerItem() * total < BRIEF_NANOS) {
            Lookout.watch(this);
        } else {
            decideOnHelp();
        }
        Pace pace = new Pace(total, workers, bodyClass.nanosPerItem());
        Chunks.Taker taker = chunks.takerFor(0);
        long reported = 0;
        long reportAt = 0;
        while (runChunk(walk, taker, pace)) {
            if (pace.elapsedNanos() > BRIEF_NANOS && !decided.get() && hasItems()) {
                decideOnHelp();
            }
            if (pace.elapsedNanos() >= reportAt && !hasFailed()) {
                long done = chunks.claimed();
                if (done > reported) {
                    watcher.progress(done, total);
                }
                reported = done;
                reportAt = pace.elapsedNanos() + PROGRESS_NANOS;
            }
        }
        bodyClass.remember(pace.nanosPerItem());
    }

    /** A helper that touched a class which the caller is initialising would wait for this launch to end. */
    private void decideOnHelp() {
        if (workers > 1 && decided.compareAndSet(false, true)) {
            // First, since waking takes longer than walking the stack.
            Helper.wakeSome(workers - 1);
            if (StackWalker.getInstance().walk(
                    frames -> frames.noneMatch(frame -> frame.getMethodName().equals(INITIALIZER)))) {
                Helper.offer(this);
            }
        }
    }

    /** The lookout's turn to decide, ever more seldom: an initialiser that it sees may be one that an item began. */
    void sighted() {
        sightings++;
        if (sightings > 1 && Integer.bitCount(sightings) == 1 && !decided.get() && hasItems()
                && Arrays.stream(caller.getStackTrace()).noneMatch(frame -> frame.getMethodName().equals(INITIALIZER))
                && decided.compareAndSet(false, true)) {
            Helper.offer(this);
        }
    }

    /** Works on this launch if it still has a use for another thread. */
    void help(int seat) {
        if (vacancies.getAndDecrement() > 0 && active.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0) {
            relay.resumed(1);
            workAsGuest(walk -> follow(walk, chunks.takerFor(seat)), true);
        }
    }

    private void follow(Walk walk, Chunks.Taker taker) {
        Helper.wakeSome(vacancies());
        Pace pace = new Pace(grid.itemCount(), workers, walk.bodyClass().nanosPerItem());
        boolean goesOn;
        do {
            goesOn = runChunk(walk, taker, pace);
        } while (goesOn);
    }

    /** Returns false if this worker is to stop. */
    private boolean runChunk(Walk walk, Chunks.Taker taker, Pace pace) {
        Chunks.Chunk chunk = next(taker, pace.size());
        if (chunk != null) {
            walk.run(chunk);
            pace.ran(chunk.count());
        }
        return chunk != null;
    }

    /** Returns an item that a barrier waits for, else up to so many new ones, else null. */
    private Chunks.Chunk next(Chunks.Taker taker, int wanted) {
        Chunks.Chunk awaited = relay.take();
        if (awaited != null || wanted == 0 || hasFailed() || !taker.findsItems()) {
            return awaited;
        }
        watcher.checkpoint();
        return taker.claim(wanted);
    }

    /** Adds a thread for the relay's items. */
    void startItemThread() {
        active.incrementAndGet();
        try {
            Threads.startItem(() -> workAsGuest(this::serveBarriers, false));
        } catch (RuntimeException | Error noThread) {
            fail(noThread);
            relay.resumed(-1);
            relay.abandon();
            active.decrementAndGet();
        }
    }

    /** While items meet barriers it begins new ones too, or it would sleep until a worker has got there. */
    private void serveBarriers(Walk walk) {
        Chunks.Taker taker = chunks.takerFor(0);
        for (Chunks.Chunk chunk = next(taker, 0); chunk != null;
                chunk = next(taker, workers > 1 && walk.hasWaited() ? 1 : 0)) {
            walk.run(chunk);
        }
    }

    private void workAsGuest(Consumer<Walk> job, boolean isWorker) {
        Thread.currentThread().setContextClassLoader(contextLoader);
        work(job, isWorker);
        Thread.currentThread().setContextClassLoader(null);
    }

    /** Items deal with their own faults; this catches those of the watcher, a copy of the kernel or the pool. */
    private void work(Consumer<Walk> job, boolean isWorker) {
        Walk walk = null;
        try {
            Item item = new Item(this, grid);
            Item outer = CurrentItem.enter(item, isWorker);
            try {
                walk = new Walk(this, grid, item, bodies.get(), workers == 1);
                job.accept(walk);
            } finally {
                CurrentItem.leave(outer);
            }
        } catch (Throwable thrown) {
            fail(thrown);
            if (walk == null) {
                // The next thread might not get started either.
                relay.abandon();
            }
        } finally {
            relay.paused();
            if (active.decrementAndGet() == 0) {
                over.release();
            }
        }
    }

    boolean hasItems() {
        return !hasFailed() && !chunks.isEmpty();
    }

    /** Returns how many more helpers may join, or less than 0. */
    int vacancies() {
        return vacancies.get();
    }

    int pass() {
        return pass;
    }

    Relay relay() {
        return relay;
    }

    void fail(Throwable thrown) {
        failure.compareAndSet(null, thrown);
    }

    boolean hasFailed() {
        return failure.get() != null;
    }
}
