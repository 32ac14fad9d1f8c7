package io.merapi.bench.worker;

import io.merapi.bench.workloads.Case;
import io.merapi.bench.workloads.Grid;
import io.merapi.bench.workloads.Workload;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * A peer's JVM. It obeys one command a line and answers each, so that the benchmark can let the peers take turns.
 * Nothing in this package may use Merapi's own API, which Aparapi's JVM lacks.
 */
public final class Worker {
    /** Answers are marked, because drivers and Aparapi print too. */
    public static final String DONE = "@done ";
    public static final String FAILED = "@failed ";
    public static final String THREADS = "threads";
    public static final String LIBRARY = "merapi.bench.library";
    /** Merapi locks an array in place at its third launch. */
    private static final int WARM_UP_RUNS = 4;
    private static final long SLOW_RUN_NANOS = 300_000_000;
    private static final int TRIAL_RUNS = 4;
    private static final double CLEAR_WIN = 0.98;

    private final Runner runner;
    private final Map<Mode, List<Long>> times = new EnumMap<>(Mode.class);
    private final Map<Mode, Grid> bestGrids = new EnumMap<>(Mode.class);
    private Case kind;
    private Workload workload;

    private Worker(Runner runner) {
        this.runner = runner;
    }

    /** The arguments are the way to run (hand, stream, given-groups or own-groups) and the device. */
    public static void main(String[] arguments) throws IOException {
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        if (Boolean.getBoolean(MemoryUse.WATCH_BUFFERS)) {
            MemoryUse.watchBuffers(arguments[1].equals("gpu"));
        }
        Worker worker = null;
        for (String line = commands.readLine(); line != null; line = commands.readLine()) {
            try {
                if (worker == null) {
                    worker = new Worker(switch (arguments[0]) {
                        case "hand" -> new HandWritten(arguments[1].equals("gpu"));
                        case "stream" -> new StreamRunner();
                        default -> new KernelRunner(arguments[1], arguments[0].equals("own-groups"));
                    });
                }
                System.out.println("\n" + DONE + worker.obey(line.split(" ")));
            } catch (RuntimeException | LinkageError | OutOfMemoryError | InterruptedException e) {
                e.printStackTrace();
                String why = e instanceof IllegalStateException ? e.getMessage() : e.toString();
                System.out.println("\n" + FAILED + String.valueOf(why).lines().findFirst().orElse(""));
            }
        }
        System.exit(0);
    }

    private Object obey(String[] words) throws InterruptedException {
        switch (words[0]) {
            case "open" -> open(Case.valueOf(words[1]), Integer.parseInt(words[2]));
            case "first" -> run(enter(words[1]));
            case "warm" -> warmUp(enter(words[1]), Long.parseLong(words[2]) * 1_000_000);
            case "tune" -> chooseGroup(enter(words[1]));
            case "time" -> time(enter(words[1]), Long.parseLong(words[2]) * 1_000_000);
            case "check" -> {
                return checkAndGiveMedian(enter(words[1]));
            }
            case "memory" -> {
                return MemoryUse.measure(runner, Case.valueOf(words[1]), Integer.parseInt(words[2]));
            }
            case "stall" -> {
                return Stall.measure((KernelRunner) runner, Integer.parseInt(words[1]), Double.parseDouble(words[2]));
            }
            default -> throw new IllegalArgumentException(words[0]);
        }
        return runner.deviceName().strip();
    }

    private void open(Case opened, int size) {
        runner.close();
        workload = null;
        times.clear();
        bestGrids.clear();
        kind = opened;
        workload = kind.make(size);
        workload.reset();
        System.gc(); // so that no collection left over from the set-up falls into the measurement
        runner.open(workload);
    }

    private Mode enter(String name) {
        Mode mode = Mode.valueOf(name);
        runner.enter(mode);
        if (bestGrids.containsKey(mode)) {
            runner.use(bestGrids.get(mode));
        }
        return mode;
    }

    /** Another group must win clearly, or noise would choose it. */
    private void chooseGroup(Mode mode) {
        Grid usual = workload.grid();
        if (usual.groups() != Grid.Groups.FREE || runner.otherGroups(usual).isEmpty()) {
            return;
        }
        bestGrids.put(mode, usual);
        double toBeat = fastestRun(mode, usual) * CLEAR_WIN;
        for (Grid other : runner.otherGroups(usual)) {
            long took = fastestRun(mode, other);
            if (took < toBeat) {
                toBeat = took;
                bestGrids.put(mode, other);
            }
        }
    }

    private long fastestRun(Mode mode, Grid grid) {
        runner.use(grid);
        return LongStream.range(0, TRIAL_RUNS).map(any -> runner.run(mode)).min().orElseThrow();
    }

    private long run(Mode mode) {
        if (kind == Case.SECOND_INSTANCE) {
            runner.close();
            workload = kind.make(workload.size());
            workload.reset();
            runner.open(workload);
            long took = runner.run(mode);
            workload.check(false);
            return took;
        }
        return runner.run(mode);
    }

    private void warmUp(Mode mode, long nanos) {
        boolean needsRuns = !runner.deviceName().equals(THREADS);
        long began = System.nanoTime();
        for (int runs = 0; needsRuns && runs < WARM_UP_RUNS || System.nanoTime() - began < nanos; runs++) {
            if (run(mode) > SLOW_RUN_NANOS && runs > 1) {
                return;
            }
        }
    }

    private void time(Mode mode, long nanos) {
        List<Long> samples = times.computeIfAbsent(mode, any -> new ArrayList<>());
        if (mode.isResident()) {
            run(mode); // the first kernel after another process's turn waits for the GPU to change contexts
        }
        long began = System.nanoTime();
        do {
            samples.add(run(mode));
        } while (System.nanoTime() - began < nanos);
    }

    /** Checks one more run, which takes the same path as the timed ones, on the same arrays. */
    private double checkAndGiveMedian(Mode mode) {
        workload.reset();
        runner.load(mode);
        runner.run(mode);
        runner.store(mode);
        workload.check(mode == Mode.EXACT_KERNEL || runner.deviceName().equals(THREADS));
        List<Long> sorted = times.get(mode).stream().sorted().toList();
        return sorted.get(sorted.size() / 2) / 1e6;
    }
}
