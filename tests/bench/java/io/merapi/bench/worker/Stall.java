package io.merapi.bench.worker;

import com.aparapi.Range;
import io.merapi.bench.workloads.Grid;
import io.merapi.bench.workloads.Spinner;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;

/** A thread that allocates all the time, and its longest wait while another runs a long kernel. */
final class Stall extends Thread {
    private static final int WAY_IN_PLACE = 1;

    private volatile boolean counting;
    private volatile boolean stopped;
    private volatile byte[] garbage;
    private long worstNanos;

    /** Returns the milliseconds of the launch and of the worst stall, the collections, and the MiB moved in place. */
    static String measure(KernelRunner runner, int length, double seconds) throws InterruptedException {
        Spinner spinner = new Spinner(length);
        runner.place(spinner);
        Range range = runner.rangeOf(new Grid(length, 1, 256, 1, Grid.Groups.FREE));
        for (int i = 0; i < 4; i++) {
            launch(spinner, range, 1);
        }
        double fixed = launch(spinner, range, 1);
        int turns = 1;
        double spinning = 0;
        while (spinning < Math.max(seconds / 20, fixed)) {
            turns *= 2;
            spinning = launch(spinner, range, turns) - fixed;
        }
        launch(spinner, range, 1); // the worst case: the long launch follows a brief one

        Stall allocator = new Stall();
        allocator.setDaemon(true);
        allocator.start();
        Thread.sleep(300);
        allocator.counting = true;
        long collections = collections();
        double inPlace = mibMovedInPlace();
        double took = launch(spinner, range, (int) Math.ceil(turns * seconds / spinning));
        collections = collections() - collections;
        allocator.stopped = true;
        allocator.join();
        runner.requireRanHere(spinner);
        spinner.check();
        return took * 1e3 + " " + allocator.worstNanos / 1e6 + " " + collections + " "
                + (mibMovedInPlace() - inPlace);
    }

    private static double launch(Spinner spinner, Range range, int turns) {
        spinner.setTurns(turns);
        long began = System.nanoTime();
        spinner.execute(range);
        return (System.nanoTime() - began) / 1e9;
    }

    /** Merapi's own count, or NaN in Aparapi's JVM. */
    private static double mibMovedInPlace() {
        try {
            Method moved = Class.forName("io.merapi.internal.opencl.Collector")
                    .getDeclaredMethod("bytesMoved", int.class);
            moved.setAccessible(true);
            return (Long) moved.invoke(null, WAY_IN_PLACE) / (double) (1 << 20);
        } catch (ReflectiveOperationException e) {
            return Double.NaN;
        }
    }

    private static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionCount).sum();
    }

    @Override
    public void run() {
        long last = System.nanoTime();
        while (!stopped) {
            garbage = new byte[4096];
            long now = System.nanoTime();
            worstNanos = counting ? Math.max(worstNanos, now - last) : 0;
            last = now;
        }
    }
}
