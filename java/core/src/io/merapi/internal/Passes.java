package io.merapi.internal;

import io.merapi.internal.pool.Item;

/**
 * Runs the range of one launch several times, each pass after the one before has ended. Data moves only before the
 * first and after the last. An item that throws makes its pass the last. Any thread may watch or cancel.
 */
public final class Passes {
    private final int count;
    private volatile int current = -1;
    private volatile boolean cancelled;

    /** Creates the passes of one launch. With a count of 0 nothing runs. */
    public Passes(int count) {
        if (count < 0) {
            throw new IllegalArgumentException("a launch cannot have " + count + " passes");
        }
        this.count = count;
    }

    /**
     * Returns, inside a kernel, the number of the running pass, from 0.
     *
     * @throws IllegalStateException outside the execution of a kernel
     */
    public static int id() {
        return Item.current().pass();
    }

    /** Returns how many passes run unless they are cancelled. */
    public int count() {
        return count;
    }

    /** Returns the last pass to have begun, or -1. */
    public int current() {
        return current;
    }

    /** Lets the running pass end and begins no other. The launch returns the results so far. */
    public void cancel() {
        cancelled = true;
    }

    /** Returns whether {@link #cancel()} has been called. */
    public boolean isCancelled() {
        return cancelled;
    }

    /** Returns whether the pass is to run. */
    public boolean begin(int pass) {
        if (cancelled) {
            return false;
        }
        current = pass;
        return true;
    }
}
