package io.merapi.internal.pool;

/** Tells whether a launch was made by a work item on a Java thread, directly or through {@code executeAsync}. */
public final class Nesting {
    private static final ThreadLocal<Boolean> FOR_ITEM = new ThreadLocal<>();

    private Nesting() {
    }

    /** Returns whether the calling thread runs an item, or work that one has handed over. */
    public static boolean isInsideItem() {
        return Item.isRunning() || FOR_ITEM.get() != null;
    }

    /** Runs work that an item has handed over to the calling thread. */
    public static void runForItem(Runnable work) {
        FOR_ITEM.set(true);
        try {
            work.run();
        } finally {
            FOR_ITEM.remove();
        }
    }
}
