package io.merapi.language.random;

import io.merapi.language.random.Counts.Event;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Compares random kernel bodies on the best device with plain Java. Exits with 1 if any differs, or if no launch
 * exercised something that the run is for.
 */
public final class RandomKernels {
    private static final String USAGE = """
            usage: java [-Dmerapi.device=...] [-Dmerapi.test.group=true] RandomKernels [option=value ...]
              family=indices  what the bodies vary: indices, ranges and aliasing; or "values", objects and control flow
              first=0         the first seed
              bodies=1000     how many seeds
              batch=80        bodies that are compiled together; for "values" 20, which make one kernel
              launches=6      for each body of the family "indices"
              setting=N       only this one of the eight ways to slice and move arrays; by default all, in turn
              workers=N       processes; by default one for each core
              seconds=3600    start no batch after this time
              shrink=60       seconds for which each worker then shrinks one body that differs
              out=build/random-kernels   where bodies that differ are saved""";
    private static final Duration BATCH_LIMIT = Duration.ofMinutes(5);
    private static final int PROGRESS_SECONDS = 10;
    /** Without rebuild=always a small launch makes do with a program that keeps more checks, which saves builds. */
    private static final List<String> SETTINGS = List.of(
            "slices=3 transfer=staged merge=always rebuild=always",
            "slices=2 transfer=staged memory.limit=2048 merge=always",
            "slices=7 transfer=in-place merge=always",
            "slices=2 transfer=staged merge=always rebuild=always",
            "slices=4 transfer=shared merge=always",
            "slices=16 transfer=staged merge=always",
            "slices=3 transfer=in-place memory.limit=4096 merge=always",
            "slices=5");
    private static final List<Event> PURPOSES = List.of(Event.THREW, Event.ALIASED, Event.WHOLLY_PROVED, Event.SLICED,
            Event.MERGED, Event.SKIPPED_AN_UPLOAD, Event.STREAMED);

    private final Map<String, String> options = new HashMap<>(Map.of("family", "indices", "first", "0", "bodies",
            "1000", "launches", "6", "seconds", "3600", "shrink", "60", "out", "build/random-kernels",
            "workers", String.valueOf(Runtime.getRuntime().availableProcessors())));
    private final Instant start = Instant.now();
    private final AtomicLong claimed = new AtomicLong();
    private final AtomicInteger shifts = new AtomicInteger();
    private final AtomicLong failures = new AtomicLong();
    private final Counts counts = new Counts();
    private final Set<String> devices = ConcurrentHashMap.newKeySet();
    private long lastReport;

    private RandomKernels() {
    }

    /** See {@link #USAGE}. */
    public static void main(String[] arguments) throws InterruptedException, ExecutionException {
        RandomKernels run = new RandomKernels();
        for (String argument : arguments) {
            String[] pair = argument.split("=", 2);
            if (!argument.matches("out=.+|family=(indices|values)|setting=[0-7]|(first|shrink)=\\d{1,9}"
                    + "|(bodies|batch|launches|workers|seconds)=[1-9]\\d{0,8}")) {
                System.err.println("bad option " + argument + "\n" + USAGE);
                System.exit(2);
            }
            run.options.put(pair[0], pair[1]);
        }
        run.options.putIfAbsent("batch", run.variesIndices() ? "80" : "20");
        run.runWorkers();
        System.exit(run.report() ? 0 : 1);
    }

    private int option(String name) {
        return Integer.parseInt(options.get(name));
    }

    private long elapsedSeconds() {
        return Duration.between(start, Instant.now()).toSeconds();
    }

    private boolean variesIndices() {
        return options.get("family").equals("indices");
    }

    private void runWorkers() throws InterruptedException, ExecutionException {
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            for (Future<Void> done : threads.invokeAll(Collections.<Callable<Void>>nCopies(option("workers"),
                    this::work))) {
                done.get();
            }
        } finally {
            threads.shutdown();
        }
    }

    /** Returns whether the run passed. One with a single setting is for looking into a failure, and may be short. */
    private boolean report() {
        System.out.printf("%d failures from seed %d on %s in %d s: %s%n", failures.get(), option("first"),
                String.join(", ", devices), elapsedSeconds(), counts);
        List<Event> missing = new ArrayList<>(variesIndices() && !options.containsKey("setting")
                ? PURPOSES : List.of(Event.LAUNCHES));
        missing.removeIf(event -> counts.of(event) > 0);
        if (!missing.isEmpty()) {
            System.out.println("the run proves too little, since these were never counted: " + missing);
        }
        return failures.get() == 0 && missing.isEmpty();
    }

    /** So that a run that is cut short still says how far it got. */
    private synchronized void reportProgress() {
        if (elapsedSeconds() >= lastReport + PROGRESS_SECONDS) {
            lastReport = elapsedSeconds();
            System.out.printf("after %d s, %d failures: %s%n", lastReport, failures.get(), counts);
        }
    }

    private boolean hasWork() {
        return claimed.get() < option("bodies") && elapsedSeconds() < option("seconds");
    }

    private Void work() throws IOException {
        while (hasWork()) {
            int number = options.containsKey("setting") ? option("setting")
                    : shifts.getAndIncrement() % SETTINGS.size();
            try (WorkerProcess worker = new WorkerProcess(properties(number),
                    List.of(options.get("out"), options.get("family"), options.get("launches")))) {
                devices.add(worker.device());
                workShift(worker, "setting=" + number + " (" + SETTINGS.get(number) + ")");
            }
        }
        return null;
    }

    /** Bodies that vary values reach their arrays in no pattern, so a small memory would only refuse them. */
    private List<String> properties(int setting) {
        return List.of(SETTINGS.get(setting).split(" ")).stream()
                .filter(property -> variesIndices() || !property.startsWith("memory"))
                .map(property -> "-Dmerapi." + property).toList();
    }

    /** A process keeps its setting, so with few workers it stops early enough for each setting to get its share. */
    private void workShift(WorkerProcess worker, String setting) throws IOException {
        int share = options.containsKey("setting") ? option("bodies") : Math.max(1, option("bodies") / SETTINGS.size());
        List<String> differing = new ArrayList<>();
        for (int done = 0; done < share && hasWork(); done += option("batch")) {
            long offset = claimed.getAndAdd(option("batch"));
            long count = Math.min(option("batch"), option("bodies") - offset);
            if (count <= 0) {
                break;
            }
            long first = option("first") + offset;
            String batch = "first=" + first + " bodies=" + count + " " + setting;
            Optional<String> reply = worker.ask("check " + first + " " + count, BATCH_LIMIT);
            if (reply.isEmpty()) {
                System.out.println("a worker crashed or hung on " + batch);
                failures.incrementAndGet();
                return;
            }
            List<String> words = List.of(reply.get().split(" "));
            counts.addEncoded(words.get(0));
            reportProgress();
            for (String seed : words.subList(1, words.size())) {
                System.out.println("seed " + seed + " differs, in " + batch);
                failures.incrementAndGet();
                differing.add(seed);
            }
        }
        if (!differing.isEmpty() && option("shrink") > 0) {
            String seed = differing.get(0);
            System.out.println("seed " + seed + ": " + worker.ask("shrink " + seed + " " + option("shrink"),
                    BATCH_LIMIT.plusSeconds(option("shrink"))).orElse("shrinking crashed or hung"));
        }
    }
}
