package io.merapi.endurance;

import io.merapi.Device;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.ToLongFunction;

/** Launches, and kernels that are never closed, must leave memory and threads as they were after a warm-up. */
final class Leaks {
    private static final int ROUNDS = 10;
    private static final int SMALL = 256;
    /** Goes through pooled buffers and the copying threads. */
    private static final int LARGE = 300_000;
    private static final int SMALL_FOR_EACH_LARGE = 500;
    private static final long MIB = 1 << 20;
    private static final long QUEUEING_MILLIS = 30;
    private static final List<IntConsumer> ABANDONED = List.of(Uses::plain, Uses::async, Uses::lambda,
            Uses::handWritten, length -> Uses.kept(length, false), length -> Uses.adapted(length, false));

    private Leaks() {
    }

    static void check(Settings settings) throws Exception {
        Census.begin();
        List<Census> series = new ArrayList<>();
        int threads = Math.max(1, settings.get("threads"));
        for (int round = 0; round <= ROUNDS; round++) {
            long start = System.nanoTime();
            launch(threads, settings.get("launches") / ROUNDS);
            abandon(threads, settings.get("kernels") / ROUNDS);
            series.add(settled());
            System.out.println((round == 0 ? "warm-up" : "round " + round) + ": " + series.get(round) + " ("
                    + (System.nanoTime() - start) / 1_000_000 + " ms)");
        }
        series.remove(0);
        System.out.println("on " + Device.best());
        // A pool may still gain a lane for each thread. The least that malloc can lose at each launch is 32 bytes.
        requireFlat(series, "OpenCL objects", Census::objects, 8L * threads);
        requireFlat(series, "bytes in buffers", Census::deviceBytes, 4 * MIB * threads);
        requireFlat(series, "native bytes", census -> census.nativeBytes() - hostBuffers(census), 4 * MIB);
        requireFlat(series, "resident bytes", Census::residentBytes, 48 * MIB);
        requireFlat(series, "threads", Census::threads, threads);
    }

    private static long hostBuffers(Census census) {
        return Device.best().type() == Device.Type.CPU ? census.deviceBytes() : 0;
    }

    private static void launch(int threads, int launches) throws Exception {
        AtomicInteger left = new AtomicInteger(launches);
        Threads.together(threads, 0, () -> {
            List<Uses.Increment> kernels = List.of(new Uses.Increment(Uses.counting(0, SMALL)),
                    new Uses.Increment(Uses.counting(0, LARGE)));
            int[] counts = new int[kernels.size()];
            for (int number = left.decrementAndGet(); number >= 0; number = left.decrementAndGet()) {
                int which = number % SMALL_FOR_EACH_LARGE == 0 ? 1 : 0;
                kernels.get(which).launch();
                counts[which]++;
            }
            for (int i = 0; i < counts.length; i++) {
                Uses.expectCounting(counts[i], kernels.get(i).data);
            }
        });
    }

    private static void abandon(int threads, int kernels) throws Exception {
        AtomicInteger left = new AtomicInteger(kernels);
        Threads.together(threads, 0, () -> {
            for (int number = left.decrementAndGet(); number >= 0; number = left.decrementAndGet()) {
                ABANDONED.get(number % ABANDONED.size()).accept(SMALL);
            }
        });
    }

    /** What has died is freed by a launch after the collection. */
    private static Census settled() throws Exception {
        System.gc();
        Thread.sleep(QUEUEING_MILLIS);
        Uses.plain(LARGE);
        return Census.take();
    }

    private static void requireFlat(List<Census> series, String name, ToLongFunction<Census> measure, long allowed) {
        long growth = Census.growth(series, measure);
        String finding = name + " grew by " + growth + " (allowed: " + allowed + ")";
        Verdict.require(growth <= allowed, finding);
        System.out.println(finding);
    }
}
