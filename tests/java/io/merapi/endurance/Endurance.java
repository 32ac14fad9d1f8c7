package io.merapi.endurance;

import java.io.BufferedReader;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Checks that Merapi lasts: under many threads, many launches, class loaders that come and go, and at exit. */
public final class Endurance {
    private Endurance() {
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        try {
            System.exit(passes(Jvm.current(), List.of(arguments), System.out::println) ? 0 : 1);
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage());
            System.exit(2);
        }
    }

    static boolean passes(Jvm jvm, List<String> arguments, Consumer<String> out)
            throws IOException, InterruptedException {
        Settings settings = Settings.parse(arguments);
        long start = System.nanoTime();
        boolean passed = settings.check().equals("exit") ? Exits.areClean(jvm, settings, out)
                : childPasses(jvm.start(optionsFor(settings), Child.class, arguments), settings, out);
        out.accept((passed ? "PASSED " : "FAILED ") + settings + " ("
                + TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start) + " s)");
        return passed;
    }

    private static List<String> optionsFor(Settings settings) {
        return switch (settings.check()) {
            // So that the JVM's own memory and threads are there from the start.
            case "leaks", "loaders" -> List.of("-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch", "-XX:TieredStopAtLevel=1",
                    "-XX:-UseDynamicNumberOfGCThreads", "-XX:-UseDynamicNumberOfCompilerThreads");
            // Fewer carriers than virtual threads, on any machine.
            default -> List.of("-Xmx2g", "-XX:+UseG1GC", "-Djdk.virtualThreadScheduler.parallelism=4");
        };
    }

    private static boolean childPasses(Process child, Settings settings, Consumer<String> out)
            throws IOException, InterruptedException {
        // The child watches its own deadline, unless all of its JVM stands still.
        child.onExit().orTimeout(settings.get("deadline") + 10, TimeUnit.SECONDS)
                .whenComplete((ended, late) -> child.toHandle().destroyForcibly());
        try (BufferedReader lines = child.inputReader()) {
            lines.lines().forEach(out);
        }
        return child.waitFor() == 0;
    }

    /** Runs one check beside the {@link Traps}. The first failure on any thread ends it. */
    static final class Child {
        private Child() {
        }

        public static void main(String[] arguments) throws Exception {
            Settings settings = Settings.parse(List.of(arguments));
            Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
                failure.printStackTrace();
                Runtime.getRuntime().halt(1);
            });
            Threads.daemon(() -> failAfter(settings.get("deadline")));
            Traps.begin();
            switch (settings.check()) {
                case "crowd" -> Crowd.check(settings);
                case "leaks" -> Leaks.check(settings);
                default -> Loaders.check(settings);
            }
            System.out.println(Traps.report());
        }

        private static void failAfter(int seconds) throws InterruptedException {
            TimeUnit.SECONDS.sleep(seconds);
            Thread.getAllStackTraces().forEach((thread, stack) -> System.out.println(
                    thread.getName() + ": " + Arrays.stream(stack).limit(6).toList()));
            throw new AssertionError("it has not ended after " + seconds + " s");
        }
    }
}
