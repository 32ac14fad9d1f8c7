package io.merapi.internal.opencl;

import java.util.ArrayList;
import java.util.List;

/**
 * One thread's use of kept data or of direct memory. A turn asks for all that it needs at once and waits only for
 * earlier ones, so none deadlocks or starves. The thread must be {@link Mounted}.
 */
final class Turn {
    /** Also guards the list of {@link Stays}, so that looking data up and asking for it are one step. */
    static final Object LOCK = new Object();
    private static final List<Turn> QUEUE = new ArrayList<>();

    private final Thread thread = Thread.currentThread();
    private final List<Use> uses = new ArrayList<>();

    /** Either of the first two is null. */
    private record Use(Object array, Addresses memory, boolean alone) {
        boolean clashesWith(Use other) {
            return (alone || other.alone)
                    && (array != null ? array == other.array : other.memory != null && memory.overlaps(other.memory));
        }
    }

    /** Runs an action during a turn with one stay, whose data the caller holds. */
    static void with(Stay stay, Runnable action) {
        Turn turn = new Turn();
        turn.want(stay);
        turn.run(action);
    }

    /** Runs an action during this turn. */
    void run(Runnable action) {
        Mounted.run(() -> {
            begin();
            try {
                action.run();
            } finally {
                end();
            }
        });
    }

    void want(Stay stay) {
        uses.add(new Use(stay.memory() == null ? stay.get() : null, stay.memory(), true));
    }

    void want(Addresses memory, boolean alone) {
        uses.add(new Use(null, memory, alone));
    }

    void begin() {
        boolean interrupted = false;
        synchronized (LOCK) {
            QUEUE.add(this);
            if (mustWait() && QUEUE.stream().anyMatch(other -> other != this && other.thread == thread)) {
                QUEUE.remove(this);
                throw new IllegalStateException("a progress callback cannot use data that a running launch has");
            }
            while (mustWait()) {
                try {
                    LOCK.wait();
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        }
        if (interrupted) {
            thread.interrupt();
        }
    }

    /** Harmless if the turn has not begun. */
    void end() {
        synchronized (LOCK) {
            if (QUEUE.remove(this) && !QUEUE.isEmpty()) {
                LOCK.notifyAll();
            }
        }
    }

    private boolean mustWait() {
        for (int i = 0; QUEUE.get(i) != this; i++) {
            for (Use earlier : QUEUE.get(i).uses) {
                if (uses.stream().anyMatch(earlier::clashesWith)) {
                    return true;
                }
            }
        }
        return false;
    }
}
