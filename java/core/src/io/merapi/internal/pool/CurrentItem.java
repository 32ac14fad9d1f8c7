package io.merapi.internal.pool;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * Which item each thread is running. Every id lookup comes here. Workers are listed in a table, whatever their class,
 * so that the JIT sees {@link InlinedLoop} and the kernel read the same slot, and drops the kernel's lookup.
 */
final class CurrentItem {
    private static final int SLOTS = 4096;
    /** A thread takes only an empty slot, and empties it when it is done. Apart, the JIT can merge the tests. */
    private static final Thread[] OWNERS = new Thread[SLOTS];
    private static final Item[] ITEMS = new Item[SLOTS];
    private static final VarHandle OWNER = MethodHandles.arrayElementVarHandle(Thread[].class);
    /** For threads that are neither listed nor the pool's. */
    private static final ThreadLocal<Item> UNLISTED = new ThreadLocal<>();
    /** Not final, so that reading a slot has a range check: the JIT merges two array reads by merging their checks. */
    private static int slotMask = SLOTS - 1;

    private CurrentItem() {
    }

    /** Returns null outside a kernel. Only kernels call it, so that its profile tells the JIT what they meet. */
    static Item get() {
        return slotOwner() == Thread.currentThread() ? listed() : unlisted();
    }

    /** The same for other callers. */
    static Item peek() {
        return isListed() ? listed() : unlisted();
    }

    static Thread slotOwner() {
        return OWNERS[slot()];
    }

    static boolean isListed() {
        return slotOwner() == Thread.currentThread();
    }

    static Item listed() {
        return ITEMS[slot()];
    }

    /** Makes item the calling thread's, and returns the one that it had. It is not listed if its slot is taken. */
    static Item enter(Item item, boolean wantsSlot) {
        Item outer = peek();
        if (outer == null && wantsSlot) {
            OWNER.compareAndSet(OWNERS, slot(), (Thread) null, Thread.currentThread());
        }
        set(item);
        return outer;
    }

    /** Undoes {@link #enter}, given what that returned. */
    static void leave(Item outer) {
        set(outer);
        if (outer == null && isListed()) {
            OWNER.setRelease(OWNERS, slot(), (Thread) null);
        }
    }

    private static Item unlisted() {
        return Thread.currentThread() instanceof PoolThread pooled ? pooled.item : UNLISTED.get();
    }

    private static void set(Item item) {
        if (isListed()) {
            ITEMS[slot()] = item;
        } else if (Thread.currentThread() instanceof PoolThread pooled) {
            pooled.item = item;
        } else {
            UNLISTED.set(item);
        }
    }

    private static int slot() {
        return (int) Thread.currentThread().getId() & slotMask;
    }
}
