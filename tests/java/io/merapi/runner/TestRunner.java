package io.merapi.runner;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** Runs the test suite, for Ant and for the bundle: a process for each mode and each C test program. */
public final class TestRunner {
    /** More than CI's two cores, since many tests wait. */
    private static final int PROCESSES_AT_ONCE = 3;
    private static final int MAX_LINES_SHOWN = 400;

    private TestRunner() {
    }

    public static void main(String[] arguments) throws IOException, InterruptedException, ExecutionException {
        Options options;
        try {
            options = Options.parse(arguments);
        } catch (IllegalArgumentException e) {
            System.err.println("test: " + e.getMessage());
            System.exit(2);
            return;
        }
        Runtime.getRuntime().addShutdownHook(
                new Thread(() -> ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly)));
        ExecutorService pool = Executors.newFixedThreadPool(PROCESSES_AT_ONCE);
        List<Future<Tally>> results = jobs(options).stream().map(job -> pool.submit(() -> run(job))).toList();
        pool.shutdown();
        Tally total = Tally.NONE;
        for (Future<Tally> result : results) {
            total = total.plus(result.get());
        }
        if (total.passed() + total.failed() == 0) {
            System.out.println("no test ran; check the name and the mode");
            total = total.plus(Tally.ONE_FAILURE);
        }
        System.out.println(new Tally(total.passed(), total.failed(), 0));
        System.exit(total.failed() == 0 ? 0 : 1);
    }

    private static List<Job> jobs(Options options) throws IOException {
        List<Job> jobs = new ArrayList<>();
        for (Mode mode : options.modes()) {
            if ((mode == Mode.DEVICE || mode == Mode.EXTENDED) && options.test().isEmpty()) {
                Path claims = Files.createTempDirectory(Files.createDirectories(options.work()), "claims");
                for (int part = 1; part <= (mode == Mode.DEVICE ? 2 : PROCESSES_AT_ONCE); part++) {
                    jobs.add(new Job(mode + "-" + part, mode, options, claims));
                }
            } else if (mode != Mode.C) {
                jobs.add(new Job(mode.toString(), mode, options, null));
            } else if (Files.isDirectory(options.cTests())) {
                try (Stream<Path> files = Files.list(options.cTests())) {
                    files.map(file -> file.getFileName().toString())
                            .filter(name -> name.endsWith("_test"))
                            .filter(name -> options.test().isEmpty()
                                    || List.of(options.test().split(",")).contains(name))
                            .sorted()
                            .forEach(name -> jobs.add(new Job(name, mode, options, null)));
                }
            }
        }
        return jobs;
    }

    private static Tally run(Job job) throws IOException, InterruptedException {
        long start = System.nanoTime();
        Verdict verdict;
        try {
            verdict = job.run();
        } catch (IOException e) {
            verdict = Verdict.of(Tally.NONE, List.of(e.getMessage()));
        }
        if (job.options().test().isEmpty() && verdict.tally().equals(Tally.NONE)) {
            verdict = Verdict.of(Tally.NONE, List.of("no test was found"));
        }
        List<String> report = new ArrayList<>();
        if (verdict.tally().failed() > 0) {
            Job.read(job.log()).lines().filter(TestRunner::isNews).limit(MAX_LINES_SHOWN).forEach(report::add);
            report.addAll(verdict.problems());
            report.add("The whole output is in " + job.log());
        } else if (Job.read(job.log()).contains("handler modified!")) {
            report.add("note: -Xcheck:jni saw a driver's signal handler, which was then removed; see " + job.log());
        }
        report.add(job.name() + ": " + verdict.tally() + " (" + (System.nanoTime() - start) / 1_000_000_000 + " s)");
        System.out.println(String.join("\n", report));
        return verdict.tally();
    }

    private static boolean isNews(String line) {
        return !line.isBlank() && !line.matches("\\[junit] (passed|group|handler|finished).*|\\[ {7}OK ].*");
    }
}
