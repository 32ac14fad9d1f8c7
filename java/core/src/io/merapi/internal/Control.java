package io.merapi.internal;

import io.merapi.internal.opencl.Outcome;
import io.merapi.internal.opencl.SliceWatcher;
import io.merapi.internal.pool.Watcher;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleConsumer;

/** Ends a launch early when it is cancelled or its thread is interrupted, and reports its progress. */
public final class Control implements Watcher, SliceWatcher {
    /** A thread that is cleaning up after an interrupt can still run brief launches. */
    static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final double PROGRESS_STEP = 0.01;

    private final Thread thread = Thread.currentThread();
    private final boolean interruptedBefore = thread.isInterrupted();
    private final long start = interruptedBefore ? System.nanoTime() : 0;
    private final Future<?> future;
    private final DoubleConsumer progress;
    private double reported;
    /** What ended a launch on an OpenCL device. */
    private Throwable stop;

    /**
     * Creates the control of a launch by the calling thread.
     *
     * @param future cancels the launch by being done; may be null
     * @param progress may be null
     */
    public Control(Future<?> future, DoubleConsumer progress) {
        this.future = future;
        this.progress = progress;
    }

    @Override
    public void checkpoint() {
        if (future != null && future.isDone()) {
            throw new CancellationException("the launch was cancelled");
        }
        if (thread.isInterrupted() && (!interruptedBefore || System.nanoTime() - start > GRACE_NANOS)) {
            throw new CancellationException("the launch ended early, since its thread was interrupted");
        }
    }

    @Override
    public void progress(long done, long total) {
        double share = (double) done / total;
        if (progress != null && share >= reported + PROGRESS_STEP && done < total) {
            reported = share;
            progress.accept(share);
        }
    }

    @Override
    public boolean goesOn(long itemsDone, long items) {
        try {
            progress(itemsDone, items);
            checkpoint();
        } catch (Throwable thrown) {
            stop = thrown;
        }
        return stop == null;
    }

    /** Returns how the launch has ended for its caller. */
    Outcome conclude(Outcome outcome) {
        if (stop != null && (outcome instanceof Outcome.Ran || outcome instanceof Outcome.Declined)) {
            return new Outcome.Threw(stop);
        }
        if (progress != null && outcome instanceof Outcome.Ran) {
            progress.accept(1);
        }
        return outcome;
    }
}
