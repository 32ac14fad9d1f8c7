package io.merapi.endurance;

import io.merapi.Device;
import io.merapi.OpenClSource;
import io.merapi.Parallel;
import io.merapi.Range;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** JVMs end while other threads are inside Merapi. Each must end in time, with its own status and in silence. */
final class Exits {
    private static final String READY = "ready";

    private enum Moment { TRANSFER, BUILD, KERNEL }

    private enum Way {
        EXIT(7), RETURN(0), SIGTERM(143);

        private final int status;

        Way(int status) {
            this.status = status;
        }
    }

    private Exits() {
    }

    /** Three runs have each moment and each way, and nine each pair. */
    static boolean areClean(Jvm jvm, Settings settings, Consumer<String> out) throws IOException, InterruptedException {
        int runs = settings.get("runs");
        int clean = 0;
        for (int run = 0; run < runs; run++) {
            Moment moment = Moment.values()[run % Moment.values().length];
            Way way = Way.values()[(run + run / Moment.values().length) % Way.values().length];
            clean += isClean(jvm, moment, way, settings.get("deadline"), out) ? 1 : 0;
        }
        out.accept(clean + " of " + runs + " exits were clean");
        return runs > 0 && clean == runs;
    }

    private static boolean isClean(Jvm jvm, Moment moment, Way way, int deadline, Consumer<String> out)
            throws IOException, InterruptedException {
        Process child = jvm.start(List.of("-Xmx512m"), Leaver.class, List.of(moment.name(), way.name()));
        child.onExit().orTimeout(deadline, TimeUnit.SECONDS)
                .whenComplete((ended, late) -> child.toHandle().destroyForcibly());
        List<String> lines = new ArrayList<>();
        try (BufferedReader reader = child.inputReader()) {
            reader.lines().forEach(line -> {
                lines.add(line);
                if (way == Way.SIGTERM && line.equals(READY)) {
                    child.toHandle().destroy();
                }
            });
        }
        boolean clean = child.waitFor() == way.status && lines.equals(List.of(READY));
        if (!clean) {
            out.accept(way + " during a " + moment + " gave status " + child.exitValue() + " and this output:");
            lines.forEach(out);
        }
        return clean;
    }

    /** Ends once a thread that does one thing over and over is in native code. */
    static final class Leaver {
        private static final int THREADS = 2;
        private static final int LATEST_MILLIS = 300;

        private Leaver() {
        }

        public static void main(String[] arguments) throws Exception {
            Traps.begin();
            CountDownLatch warm = new CountDownLatch(1);
            List<Thread> threads = new ArrayList<>();
            for (int i = 0; i < THREADS; i++) {
                threads.add(Threads.daemon(() -> repeat(Moment.valueOf(arguments[0]), warm)));
            }
            warm.await();
            Thread.sleep(ThreadLocalRandom.current().nextInt(LATEST_MILLIS));
            Traps.report();
            while (threads.stream().noneMatch(Leaver::isInMerapi)) {
                Thread.yield();
            }
            System.out.println(READY);
            Way way = Way.valueOf(arguments[1]);
            if (way == Way.EXIT) {
                System.exit(way.status);
            } else if (way == Way.SIGTERM) {
                Thread.sleep(Long.MAX_VALUE);
            }
        }

        private static boolean isInMerapi(Thread thread) {
            return Arrays.stream(thread.getStackTrace()).limit(1)
                    .anyMatch(frame -> frame.isNativeMethod() && frame.getClassName().startsWith("io.merapi."));
        }

        private static void repeat(Moment moment, CountDownLatch warm) {
            Uses.Increment large = new Uses.Increment(new int[moment == Moment.TRANSFER ? 1 << 23 : 0]);
            for (int turn = 0; true; turn++) {
                switch (moment) {
                    case TRANSFER -> large.launch();
                    case BUILD -> buildAnew();
                    default -> spin(turn == 0 ? 1 : 20_000_000);
                }
                warm.countDown();
            }
        }

        /** No cache has it. PoCL finishes the build at the launch, on a thread of its own. */
        private static void buildAnew() {
            OpenClSource.of("kernel void fill(global long *out) { out[get_global_id(0)] = "
                    + ThreadLocalRandom.current().nextLong(Long.MAX_VALUE) + "L; }").build(Device.best(), "fill")
                    .execute(Range.of(1), (Object) new long[1]);
        }

        private static void spin(int steps) {
            int[] out = new int[256];
            Uses.ranOnDevice(Parallel.forEach(out.length, i -> {
                int value = i;
                for (int step = 0; step < steps; step++) {
                    value = value * value + step;
                }
                out[i] = value;
            }));
        }
    }
}
