package io.merapi.internal.pool;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** What the items of one group share: local arrays, the barrier, and the items that no thread has claimed yet. */
final class Group {
    private final Relay relay;
    private final long number;
    private final int volume;
    private final AtomicInteger firstUnclaimed;

    private final ReentrantLock lock = new ReentrantLock();
    private final List<Object> locals = new ArrayList<>();
    private volatile Object[] fields;
    private List<Thread> waiting = new ArrayList<>();
    private int unfinished;
    private volatile int generation;
    private volatile boolean abandoned;

    Group(Relay relay, long number, int volume, int firstUnclaimed) {
        this.relay = relay;
        this.number = number;
        this.volume = volume;
        this.firstUnclaimed = new AtomicInteger(firstUnclaimed);
        unfinished = volume;
    }

    long number() {
        return number;
    }

    /** Claims up to count items and returns the first, or the group's volume if none is left. */
    int claim(int count) {
        return firstUnclaimed.getAndUpdate(first -> first + Math.min(count, volume - first));
    }

    int unclaimed() {
        return volume - firstUnclaimed.get();
    }

    boolean isClaimed() {
        return firstUnclaimed.get() == volume;
    }

    <A> A local(int position, Class<A> type, IntFunction<A> create, int length) {
        Object array;
        lock.lock();
        try {
            if (position == locals.size()) {
                locals.add(create.apply(length));
            }
            array = locals.get(position);
        } finally {
            lock.unlock();
        }
        if (!type.isInstance(array) || Array.getLength(array) != length) {
            throw new IllegalStateException("the items of a group disagree about its local array " + position + ": "
                    + array.getClass().componentType() + "[" + Array.getLength(array) + "] and "
                    + type.componentType() + "[" + length + "]");
        }
        return type.cast(array);
    }

    Object[] fields(Supplier<Object[]> create) {
        if (fields == null) {
            lock.lock();
            try {
                fields = fields == null ? create.get() : fields;
            } finally {
                lock.unlock();
            }
        }
        return fields;
    }

    /**
     * Waits at the barrier. The caller's thread can run nothing else meanwhile, so the rest of its slice and all
     * unclaimed items go to the {@link Relay}.
     *
     * @param returned how many earlier items of the caller's slice have returned without having left
     */
    void arrive(int returned, int restOfSlice, int endOfSlice) {
        if (returned > 0) {
            leave(returned);
        }
        relay.add(this, restOfSlice, endOfSlice);
        if (!isClaimed()) {
            relay.add(this, claim(volume), volume);
        }
        int arrivedIn;
        List<Thread> released;
        lock.lock();
        try {
            arrivedIn = generation;
            waiting.add(Thread.currentThread());
            released = openIfComplete();
        } finally {
            lock.unlock();
        }
        if (released.isEmpty()) {
            relay.paused();
        } else {
            wake(released, released.size() - 1);
        }
        awaitOpening(arrivedIn);
    }

    /** Notes that items have returned, so that the barrier does not wait for them. */
    void leave(int count) {
        List<Thread> released;
        lock.lock();
        try {
            unfinished -= count;
            released = openIfComplete();
        } finally {
            lock.unlock();
        }
        if (!released.isEmpty()) {
            wake(released, released.size());
        }
    }

    /** Ends the group after a fault: items at the barrier, or that get there later, unwind. */
    void abandon() {
        lock.lock();
        try {
            abandoned = true;
            // Allocates nothing, since the fault may be an OutOfMemoryError.
            for (int i = 0; i < waiting.size(); i++) {
                LockSupport.unpark(waiting.get(i));
            }
            waiting.clear();
        } finally {
            lock.unlock();
        }
    }

    boolean isAbandoned() {
        return abandoned;
    }

    /** Returns the threads to wake once the lock is free. */
    private List<Thread> openIfComplete() {
        if (abandoned || waiting.isEmpty() || waiting.size() < unfinished) {
            return List.of();
        }
        List<Thread> released = waiting;
        waiting = new ArrayList<>(unfinished);
        generation++;
        return released;
    }

    private void wake(List<Thread> threads, int others) {
        relay.resumed(others);
        for (Thread thread : threads) {
            if (thread != Thread.currentThread()) {
                LockSupport.unpark(thread);
            }
        }
    }

    private void awaitOpening(int arrivedIn) {
        boolean interrupted = false;
        while (generation == arrivedIn && !abandoned) {
            LockSupport.park(this);
            interrupted |= Thread.interrupted();
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        if (generation == arrivedIn) {
            throw new Abandoned();
        }
    }

    /** Unwinds an item. An Error, so that a kernel's own handlers let it pass. */
    private static final class Abandoned extends Error {
        private static final long serialVersionUID = 1L;

        Abandoned() {
            super("another item of this group has thrown", null, false, false);
        }
    }
}
