package io.merapi.internal.pool;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;

/** A thread that starts when it is first needed, sleeps while it is not, and ends when it has slept for long. */
abstract class Sleeper {
    private enum State { ABSENT, AWAKE, ASLEEP }

    private final String name;
    private final AtomicReference<State> state = new AtomicReference<>(State.ABSENT);
    private volatile Thread thread;

    Sleeper(String name) {
        this.name = name;
    }

    /** Returns when there has been nothing to do for a while. */
    abstract void work();

    /** Must be true before {@link #wake} is called for that work. */
    abstract boolean hasWork();

    /** Returns false if it was awake already, or there is no thread to be had. */
    final boolean wake() {
        while (true) {
            State seen = state.get();
            if (seen == State.AWAKE) {
                return false;
            }
            if (state.compareAndSet(seen, State.AWAKE)) {
                if (seen == State.ABSENT) {
                    return start();
                }
                LockSupport.unpark(thread);
                return true;
            }
        }
    }

    private boolean start() {
        try {
            thread = PoolThread.create(this::live, name);
            thread.start();
            return true;
        } catch (OutOfMemoryError noMoreThreads) {
            state.set(State.ABSENT);
            return false;
        }
    }

    private void live() {
        try {
            do {
                work();
            } while (sleep());
        } catch (RuntimeException | Error e) {
            state.set(State.ABSENT);
            throw e;
        }
    }

    /** Returns false if the thread is to end. */
    private boolean sleep() {
        state.set(State.ASLEEP);
        if (hasWork()) {
            state.set(State.AWAKE);
        }
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(Threads.IDLE_SECONDS);
        while (state.get() == State.ASLEEP) {
            long left = deadline - System.nanoTime();
            if (left <= 0 && state.compareAndSet(State.ASLEEP, State.ABSENT)) {
                return false;
            }
            Thread.interrupted(); // or park would not wait
            LockSupport.parkNanos(this, left);
        }
        return true;
    }
}
