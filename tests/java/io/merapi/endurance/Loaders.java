package io.merapi.endurance;

import io.merapi.Device;
import io.merapi.Kernel;
import io.merapi.Range;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;

/** Applications come and go, as in a server: with a Merapi of their own, or with the server's. */
final class Loaders {
    private static final long PATIENCE_SECONDS = 30;
    /** Enough for the copying threads. */
    private static final int LENGTH = 1 << 18;
    /** As a framework keeps a request's context, for as long as it calls the application. */
    private static final ThreadLocal<Object> CONTEXT = new InheritableThreadLocal<>();

    /** Uses all that keeps state for a class or a thread, and closes nothing. */
    public static final class Application implements Runnable {
        @Override
        public void run() {
            Uses.resize(new Uses.Increment(null), LENGTH);
            Uses.async(LENGTH);
            Uses.lambda(LENGTH);
            Uses.sum(LENGTH);
            Uses.pinned(LENGTH);
            Uses.handWritten(LENGTH);
            Uses.kept(LENGTH, false);
            Uses.adapted(LENGTH, false);
            Verdict.require(new HashSet<>(Device.all()).contains(Device.best()), "the best device is not among all");
            Uses.Increment onThreads = new Uses.Increment(Uses.counting(0, LENGTH));
            onThreads.execute(Device.threadPool(), Range.of(LENGTH));
            Uses.expectCounting(1, onThreads.data);
        }
    }

    /** Leaves all but this package to the server. */
    private static final class ServerClasses extends ClassLoader {
        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.startsWith(Loaders.class.getPackageName())) {
                throw new ClassNotFoundException(name);
            }
            return super.loadClass(name, resolve);
        }
    }

    private Loaders() {
    }

    static void check(Settings settings) throws Exception {
        twoAtOnce();
        oneAfterAnother(Math.max(2, settings.get("deployments")));
        onTheServersMerapi();
    }

    /** Comes first, so that both find the drivers not yet started. */
    private static void twoAtOnce() throws Exception {
        CyclicBarrier start = new CyclicBarrier(2);
        List<Reference<ClassLoader>> loaders = new CopyOnWriteArrayList<>();
        Threads.together(2, 0, () -> loaders.add(deploy(withOwnMerapi(), start)));
        awaitCollection(loaders, "that held Merapi", () -> { });
        System.out.println("two loaders loaded Merapi and launched at once, and were collected");
    }

    private static void oneAfterAnother(int deployments) throws Exception {
        Census.begin();
        long threads = Long.MAX_VALUE;
        for (int i = 0; i < deployments; i++) {
            awaitCollection(List.of(deploy(withOwnMerapi(), new CyclicBarrier(1))), "that held Merapi", () -> { });
            long allowed = threads;
            Verdict.require(Verdict.comesTrue(PATIENCE_SECONDS,
                    () -> Census.take().objects() == 0 && Census.take().threads() <= allowed),
                    "a Merapi that was collected has left objects or threads behind: " + Census.take());
            Census left = Census.take();
            threads = i == 0 ? left.threads() : threads;
            System.out.println("after deployment " + (i + 1) + ": " + left);
        }
    }

    private static void onTheServersMerapi() throws Exception {
        Reference<ClassLoader> loader = deploy(
                new URLClassLoader(new URL[] {urlOf(Loaders.class)}, new ServerClasses()), new CyclicBarrier(1));
        // Threads that never fall idle must not hold on to the application that started them.
        awaitCollection(List.of(loader), "that held kernels", () -> Uses.async(LENGTH));
        System.out.println("a loader of kernels was collected while Merapi went on, on " + Device.best());
    }

    private static URLClassLoader withOwnMerapi() throws MalformedURLException {
        URL[] jars = {urlOf(Loaders.class), urlOf(Kernel.class), urlOf(com.aparapi.Kernel.class)};
        return new URLClassLoader(jars, ClassLoader.getPlatformClassLoader());
    }

    private static URL urlOf(Class<?> type) throws MalformedURLException {
        return Jvm.placeOf(type).toUri().toURL();
    }

    private static Reference<ClassLoader> deploy(URLClassLoader loader, CyclicBarrier start) throws Exception {
        ClassLoader usual = Thread.currentThread().getContextClassLoader();
        try (loader) {
            Object application = loader.loadClass(Application.class.getName()).getConstructor().newInstance();
            Thread.currentThread().setContextClassLoader(loader);
            CONTEXT.set(application);
            start.await();
            ((Runnable) application).run();
            return new WeakReference<>(loader);
        } finally {
            CONTEXT.remove();
            Thread.currentThread().setContextClassLoader(usual);
        }
    }

    private static void awaitCollection(List<Reference<ClassLoader>> loaders, String which, Runnable meanwhile)
            throws Exception {
        Verdict.require(Verdict.comesTrue(PATIENCE_SECONDS, () -> {
            meanwhile.run();
            System.gc();
            return loaders.stream().allMatch(loader -> loader.refersTo(null));
        }), "a loader " + which + " was not collected in " + PATIENCE_SECONDS + " s");
    }
}
