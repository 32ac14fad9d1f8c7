package io.merapi.internal.pool;

import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;

/** A daemon thread that can keep its item in a field, which is faster to read than a ThreadLocal. */
final class PoolThread extends Thread {
    private static final int FIRST_JDK_WITHOUT_ACCESS_CONTEXTS = 24;

    Item item;

    /** Inherits nothing from the thread that happens to create it, whose class loader must stay collectable. */
    private PoolThread(Runnable task, String name) {
        super(null, task, name, 0, false);
        setDaemon(true);
        setPriority(NORM_PRIORITY);
        setContextClassLoader(null);
    }

    static ThreadFactory factory(String prefix) {
        AtomicInteger count = new AtomicInteger();
        return task -> create(task, prefix + count.incrementAndGet());
    }

    /** Older JDKs record the class loaders of all callers in a new thread, up to a privileged frame. */
    @SuppressWarnings("removal")
    static Thread create(Runnable task, String name) {
        if (Runtime.version().feature() >= FIRST_JDK_WITHOUT_ACCESS_CONTEXTS) {
            return new PoolThread(task, name);
        }
        return AccessController.doPrivileged((PrivilegedAction<Thread>) () -> new PoolThread(task, name));
    }
}
