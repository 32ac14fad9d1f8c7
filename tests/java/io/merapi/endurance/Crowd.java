package io.merapi.endurance;

import io.merapi.Device;
import io.merapi.Resident;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;

/** Threads launch, resize, close and share kernels at random. */
final class Crowd {
    /** PoCL compiles again for each smaller group. */
    private static final int SMALLEST = 256;

    private final int largest;
    private final List<Shared> shared;
    private final ThreadLocal<Uses.Increment> own = ThreadLocal.withInitial(() -> new Uses.Increment(null));
    private final List<Action> actions = List.of(
            new Action("resize", length -> Uses.resize(own.get(), length)),
            new Action("async", Uses::async),
            new Action("lambda", Uses::lambda),
            new Action("sum", Uses::sum),
            new Action("throw", Uses::outOfBounds),
            new Action("keep", length -> Uses.kept(length, true)),
            new Action("pinned", Uses::pinned),
            new Action("dispose", length -> Uses.adapted(length, true)),
            new Action("share", length -> anyShared().launch()),
            new Action("share-async", length -> anyShared().launchAsync()),
            new Action("share-adapter", length -> anyShared().launchAndDispose()),
            new Action("share-keep", length -> anyShared().launchKept()),
            new Action("close-for-another", length -> anyShared().keepOrClose()));

    private record Action(String name, IntConsumer ofLength, AtomicInteger runs) {
        Action(String name, IntConsumer ofLength) {
            this(name, ofLength, new AtomicInteger());
        }
    }

    /** Two kernels on one array, which all threads use without a lock. No launch may be lost or applied twice. */
    private record Shared(Uses.Increment kernel, Uses.Adapted adapted, AtomicInteger launches,
            AtomicReference<Resident> open) {
        Shared(int[] data) {
            this(new Uses.Increment(data), new Uses.Adapted(data), new AtomicInteger(), new AtomicReference<>());
        }

        void launch() {
            kernel.launch();
            launches.incrementAndGet();
        }

        void launchAsync() {
            Uses.ranOnDevice(kernel.executeAsync(kernel.data.length).join());
            launches.incrementAndGet();
        }

        void launchAndDispose() {
            adapted.launch();
            launches.incrementAndGet();
            adapted.dispose();
        }

        void launchKept() {
            try (Resident kept = Device.best().keep(kernel.data)) {
                launch();
                kept.download(kernel.data);
            }
        }

        void keepOrClose() {
            replaceOpen(open.get() == null ? Device.best().keep(kernel.data) : null);
        }

        void replaceOpen(Resident next) {
            Resident previous = open.getAndSet(next);
            if (previous != null) {
                previous.close();
            }
        }

        void check() {
            replaceOpen(null);
            Uses.expectCounting(launches.get(), kernel.data);
        }
    }

    private Crowd(int largest) {
        this.largest = Math.max(largest, SMALLEST);
        shared = List.of(new Shared(Uses.counting(0, SMALLEST)), new Shared(Uses.counting(0, 10 * SMALLEST)),
                new Shared(Uses.counting(0, this.largest / 2 + SMALLEST)));
    }

    static void check(Settings settings) throws Exception {
        Crowd crowd = new Crowd(settings.get("largest"));
        Verdict.require(settings.get("platform") + settings.get("virtual") > 0, "there are no threads");
        long start = System.nanoTime();
        Threads.together(settings.get("platform"), settings.get("virtual"), () -> {
            // However long the first builds take, each thread does each thing.
            int first = ThreadLocalRandom.current().nextInt(crowd.actions.size());
            for (int i = 0; i < crowd.actions.size(); i++) {
                crowd.act((first + i) % crowd.actions.size());
            }
            while (System.nanoTime() - start < TimeUnit.SECONDS.toNanos(settings.get("seconds"))) {
                crowd.act(ThreadLocalRandom.current().nextInt(crowd.actions.size()));
            }
        });
        crowd.shared.forEach(Shared::check);
        Map<String, AtomicInteger> runs = new TreeMap<>();
        crowd.actions.forEach(action -> runs.put(action.name(), action.runs()));
        System.out.println("right results on " + Device.best() + ", JDK " + Runtime.version().feature() + ": " + runs);
    }

    /** Each order of magnitude is as likely as another. */
    private void act(int index) {
        double share = ThreadLocalRandom.current().nextDouble();
        actions.get(index).ofLength().accept((int) (SMALLEST * Math.pow((double) largest / SMALLEST, share)));
        actions.get(index).runs().incrementAndGet();
        Thread.yield(); // or four virtual threads would keep the carriers
    }

    private Shared anyShared() {
        return shared.get(ThreadLocalRandom.current().nextInt(shared.size()));
    }
}
