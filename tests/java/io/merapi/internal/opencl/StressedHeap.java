package io.merapi.internal.opencl;

import io.merapi.Device;
import io.merapi.Kernel;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * One JVM of {@link InPlaceStress}. Two threads launch large arrays again and again, while a third makes the heap grow,
 * compact and shrink. A transfer through a stale page lock shows as a wrong result, or as a dead canary: an array that
 * lies beside a launched one, or where one has been.
 */
final class StressedHeap {
    private static final int LAUNCHERS = 2;
    private static final int FEWEST_CYCLES = 3;
    private static final int LAUNCHES_IN_A_CALM = 12;
    private static volatile Object garbage;

    private final int longest;
    private final AtomicLong launches = new AtomicLong();
    private final Semaphore launched = new Semaphore(0);
    private volatile boolean stopping;
    private volatile boolean resting;
    private long committed;
    private int shrinkings;
    private int regrowths;

    private StressedHeap(int mebibytes) {
        longest = (mebibytes << 20) / Integer.BYTES;
    }

    private record Canary(int salt, int[] elements) {
        static Canary of(int length, Random random) {
            Canary canary = new Canary(random.nextInt(), new int[length]);
            for (int i = 0; i < length; i++) {
                canary.elements[i] = canary.salt + i;
            }
            return canary;
        }

        void check() {
            for (int i = 0; i < elements.length; i++) {
                require(elements[i] == salt + i, "a canary", i);
            }
        }
    }

    /** Reads one array, updates one and overwrites one, all but their margins. */
    private static final class Mix extends Kernel {
        private final List<Canary> neighbours = new ArrayList<>();
        private final int[] input;
        private final int[] sums;
        private final int[] output;
        private int margin;

        Mix(int length, Random random) {
            input = afterCanary(length, random);
            sums = afterCanary(length, random);
            output = afterCanary(length, random);
            afterCanary(0, random);
        }

        /** A small canary shares a page with the array; a large one lies in the same part of the heap. */
        private int[] afterCanary(int length, Random random) {
            neighbours.add(Canary.of(random.nextBoolean() ? 300 : length / 3, random));
            return new int[length];
        }

        @Override
        public void run() {
            int i = margin + getGlobalId();
            sums[i] = 3 * sums[i] + input[i];
            output[i] = ~input[i];
        }

        void launchAndCheck(Random random) {
            int salt = random.nextInt();
            margin = random.nextInt(3) * random.nextInt(2000);
            for (int i = 0; i < input.length; i++) {
                input[i] = i ^ salt;
                sums[i] = i + salt;
                output[i] = salt - i;
            }
            execute(input.length - 2 * margin);
            for (int i = 0; i < input.length; i++) {
                boolean inside = i >= margin && i < input.length - margin;
                require(input[i] == (i ^ salt), "input", i);
                require(sums[i] == (inside ? 3 * (i + salt) + (i ^ salt) : i + salt), "sums", i);
                require(output[i] == (inside ? ~(i ^ salt) : salt - i), "output", i);
            }
            neighbours.forEach(Canary::check);
        }
    }

    private static void require(boolean right, String array, int index) {
        if (!right) {
            throw new AssertionError("element " + index + " of " + array + " is wrong");
        }
    }

    /** The arguments are the collector's name, the seconds, and the MiB of the largest array. */
    public static void main(String[] arguments) throws InterruptedException {
        String name = arguments[0] + ", " + System.getProperty("merapi.slices") + " slices, " + Device.best().name();
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> {
            System.err.print(name + ": ");
            thrown.printStackTrace();
            System.exit(1);
        });
        StressedHeap heap = new StressedHeap(Integer.parseInt(arguments[2]));
        heap.run(Integer.parseInt(arguments[1]));
        long inPlace = Collector.bytesMoved(Collector.WAYS.indexOf("in-place"));
        System.out.println(String.format("%s: %d launches, %d MiB in place, %d MiB staged; %d collections; the heap"
                + " shrank %d times and grew again %d times", name, heap.launches.get(), inPlace >> 20,
                Collector.bytesMoved(Collector.WAYS.indexOf("staged")) >> 20,
                ManagementFactory.getGarbageCollectorMXBeans().stream()
                        .mapToLong(GarbageCollectorMXBean::getCollectionCount).sum(), heap.shrinkings,
                heap.regrowths));
        boolean movesConcurrently = List.of("Z", "Shenandoah").contains(arguments[0]);
        if (inPlace > 0 == movesConcurrently || heap.regrowths == 0) {
            throw new AssertionError(heap.regrowths == 0 ? "the heap never shrank and grew again"
                    : movesConcurrently ? "arrays must be staged under this collector" : "nothing went in place");
        }
    }

    private void run(int seconds) throws InterruptedException {
        List<Thread> launchers = new ArrayList<>();
        for (int index = 0; index < LAUNCHERS; index++) {
            Random random = new Random(index);
            launchers.add(new Thread(() -> launchUntilStopped(random)));
        }
        launchers.forEach(Thread::start);
        Random random = new Random(LAUNCHERS);
        long start = System.nanoTime();
        for (int cycle = 0; cycle < FEWEST_CYCLES || (System.nanoTime() - start) / 1e9 < seconds; cycle++) {
            growAndShrink(random, cycle % 4 == 0);
        }
        stopping = true;
        for (Thread launcher : launchers) {
            launcher.join();
        }
    }

    /** Some arrays are short enough for a young collection to move them. They die with their locks held. */
    private void launchUntilStopped(Random random) {
        while (!stopping) {
            int length = random.nextInt(3) == 0 ? 20_000 + random.nextInt(80_000)
                    : longest / 2 + random.nextInt(longest / 2);
            garbage = new int[length]; // leaves a hole for compaction to close
            Mix mix = new Mix(length, random);
            for (int left = 4 + random.nextInt(30); left > 0 && !stopping; left--) {
                mix.launchAndCheck(random);
                launches.incrementAndGet();
                launched.release();
                while (resting) {
                    LockSupport.parkNanos(10_000_000);
                }
                if (random.nextInt(40) == 0) {
                    System.gc(); // between two launches of one array, where the other thread's fall anywhere
                }
            }
        }
    }

    private void growAndShrink(Random random, boolean patient) throws InterruptedException {
        List<Canary> ballast = new ArrayList<>();
        for (long elements = 0; elements < 12L * longest; elements += ballast.get(ballast.size() - 1).elements.length) {
            ballast.add(Canary.of(1 + random.nextInt(random.nextBoolean() ? 50_000 : longest), random));
            garbage = new int[random.nextInt(100_000)];
        }
        noteHeapSize();
        awaitLaunches(LAUNCHES_IN_A_CALM);
        ballast.forEach(Canary::check);
        ballast.removeIf(canary -> random.nextInt(8) > 0);
        for (int collections = 1 + random.nextInt(3); collections > 0; collections--) {
            System.gc();
            awaitLaunches(random.nextInt(3));
        }
        // ZGC gives pages back only once they have been idle for a second, which busy launchers can prevent.
        for (int turn = 0; patient && turn < 50 && Runtime.getRuntime().totalMemory() >= committed; turn++) {
            resting = turn > 6;
            System.gc();
            Thread.sleep(200);
        }
        resting = false;
        noteHeapSize();
        awaitLaunches(LAUNCHES_IN_A_CALM);
        ballast.forEach(Canary::check);
    }

    private void awaitLaunches(int count) throws InterruptedException {
        launched.drainPermits();
        launched.acquire(count);
    }

    private void noteHeapSize() {
        long now = Runtime.getRuntime().totalMemory();
        shrinkings += now < committed ? 1 : 0;
        regrowths += now > committed && shrinkings > regrowths ? 1 : 0;
        committed = now;
    }
}
