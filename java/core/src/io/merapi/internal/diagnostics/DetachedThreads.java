package io.merapi.internal.diagnostics;

import static java.lang.invoke.MethodType.methodType;

import java.io.PrintStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Supplier;

/**
 * Makes threads that refer to no class loader but their task's. Before JDK 24 a thread records the loaders of all the
 * code that creates it, so here only the JDK's code does, on a thread of the JDK's.
 */
final class DetachedThreads {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.publicLookup();

    private DetachedThreads() {
    }

    static Thread daemon(String name, Runnable task) {
        ForkJoinPool maker = new ForkJoinPool(1);
        try {
            MethodHandle create = LOOKUP.findConstructor(Thread.class,
                    methodType(void.class, ThreadGroup.class, Runnable.class, String.class, long.class, boolean.class));
            Supplier<?> created = proxy(Supplier.class, MethodHandles.insertArguments(create, 0, null, task, name, 0L,
                    false));
            return (Thread) CompletableFuture.supplyAsync(created, maker).join(); // a daemon, as its maker is
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        } finally {
            maker.shutdown();
        }
    }

    /**
     * Returns a thread that prints an object's text to standard error, or the substitute's if the object has been
     * collected. It holds nothing of Merapi's, unless the substitute is.
     */
    static Thread printer(String name, Object object, Object substitute) {
        try {
            MethodHandle get = LOOKUP.bind(new WeakReference<>(object), "get", methodType(Object.class));
            MethodHandle orElse = MethodHandles.insertArguments(LOOKUP.findStatic(Objects.class, "requireNonNullElse",
                    methodType(Object.class, Object.class, Object.class)), 1, substitute);
            MethodHandle print = MethodHandles.collectArguments(
                    LOOKUP.findVirtual(PrintStream.class, "print", methodType(void.class, Object.class)), 0,
                    LOOKUP.findStaticGetter(System.class, "err", PrintStream.class));
            return daemon(name, proxy(Runnable.class,
                    MethodHandles.filterReturnValue(MethodHandles.filterReturnValue(get, orElse), print)));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A proxy's class would belong to the context class loader. */
    private static <T> T proxy(Class<T> type, MethodHandle target) {
        Thread thread = Thread.currentThread();
        ClassLoader context = thread.getContextClassLoader();
        boolean isOwn = context != null && context != ClassLoader.getSystemClassLoader();
        try {
            if (isOwn) {
                thread.setContextClassLoader(null);
            }
            return MethodHandleProxies.asInterfaceInstance(type, target);
        } finally {
            if (isOwn) {
                thread.setContextClassLoader(context);
            }
        }
    }
}
