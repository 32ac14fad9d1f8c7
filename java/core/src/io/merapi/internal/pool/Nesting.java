package io.merapi.internal.pool;

import java.util.function.Function;

/** Tells whether a launch was made by a work item on a Java thread, directly or through {@code executeAsync}. */
public final class Nesting {
    private static final ThreadLocal<Boolean> FOR_ITEM = new ThreadLocal<>();

    private Nesting() {
    }

    /** Returns whether the calling thread runs an item, or a launch that one has handed over. */
    public static boolean isInsideItem() {
        return Item.isRunning() || FOR_ITEM.get() != null;
    }

    /** Returns a launch that is as nested on another thread as it would be on this one. */
    public static <A, R> Function<A, R> handedOver(Function<A, R> launch) {
        return !isInsideItem() ? launch : argument -> {
            FOR_ITEM.set(true);
            try {
                return launch.apply(argument);
            } finally {
                FOR_ITEM.remove();
            }
        };
    }
}
