package io.merapi.internal.pool;

import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The threads that all launches share. Idle ones end, so that they do not keep Merapi's own class loader alive. */
final class Threads {
    static final int PROCESSORS = Runtime.getRuntime().availableProcessors();
    static final long IDLE_SECONDS = 2;
    /** A thread spins for about as long as being woken would take, before it sleeps. */
    static final long SPIN_NANOS = PROCESSORS > 1 ? 50_000 : 0;
    private static final int FIRST_JDK_WITH_VIRTUAL_THREADS = 21;

    private static final Executor ITEMS = items();

    private Threads() {
    }

    /** Starts a task that may wait at barriers, on a thread of its own. */
    static void startItem(Runnable task) {
        ITEMS.execute(task);
    }

    private static Executor items() {
        if (Runtime.version().feature() >= FIRST_JDK_WITH_VIRTUAL_THREADS) {
            ThreadFactory factory = virtualThreads();
            return task -> factory.newThread(task).start();
        }
        return new ThreadPoolExecutor(0, Integer.MAX_VALUE, IDLE_SECONDS, TimeUnit.SECONDS, new SynchronousQueue<>(),
                PoolThread.factory("merapi-item-"));
    }

    /** By reflection, since the jar is compiled for Java 17. */
    private static ThreadFactory virtualThreads() {
        try {
            Class<?> type = Class.forName("java.lang.Thread$Builder");
            Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
            type.getMethod("name", String.class).invoke(builder, "merapi-item");
            type.getMethod("inheritInheritableThreadLocals", boolean.class).invoke(builder, false);
            return (ThreadFactory) type.getMethod("factory").invoke(builder);
        } catch (ReflectiveOperationException e) {
            return PoolThread.factory("merapi-item-");
        }
    }
}
