package io.merapi.internal.opencl;

import java.util.function.Supplier;

/**
 * Runs code below a native frame, where a virtual thread keeps its carrier. Launches wait for their {@link Turn} inside
 * the native library, and so may hold every carrier. Whoever they wait for must not need one, so all code that takes a
 * turn or {@link Turn#LOCK} runs like this.
 */
final class Mounted {
    private Mounted() {
    }

    static <T> T call(Supplier<T> action) {
        return isVirtual(Thread.currentThread()) ? callClaiming(null, action) : action.get();
    }

    static void run(Runnable action) {
        call(() -> {
            action.run();
            return null;
        });
    }

    /** Also waits for the launches that may write the array, and keeps new ones out. The array may be null. */
    static native <T> T callClaiming(Object array, Supplier<T> action);

    /** By its name, since the jar is compiled for Java 17. */
    private static boolean isVirtual(Thread thread) {
        return "java.lang.VirtualThread".equals(thread.getClass().getName());
    }
}
