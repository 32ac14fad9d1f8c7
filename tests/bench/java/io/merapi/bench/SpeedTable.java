package io.merapi.bench;

import io.merapi.bench.worker.Mode;
import io.merapi.bench.worker.Worker;
import io.merapi.bench.workloads.Case;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Times the workloads on one device. The peers take short turns, so that the host's noise falls on all alike. */
final class SpeedTable {
    private static final int ROUNDS = 7;
    /** A column that has used this up sits out the remaining rounds. */
    private static final long COLUMN_NANOS = 500_000_000;
    /** Both pools need a thread for each item at a barrier, which makes them thousands of times slower. */
    private static final int BARRIER_DIVISOR = 36;

    private final Options options;
    private final Jvms jvms;
    private final String table;
    private final String device;
    private final int cores;
    private final List<Column> columns;
    private final Map<Peer, Child> children = new EnumMap<>(Peer.class);
    private final Map<Column, String> failures = new EnumMap<>(Column.class);
    private final Report report = new Report();
    private final String deviceName;
    private Case kind;

    SpeedTable(Options options, Jvms jvms, String table, int cores) {
        this.options = options;
        this.jvms = jvms;
        this.table = table;
        this.cores = cores;
        device = table.equals("gpu") && !options.device.isEmpty() ? options.device : table;
        deviceName = Bench.deviceName(device);
        columns = Arrays.stream(Column.values()).filter(column -> column.isIn(table)).toList();
    }

    /** Returns whether all went right. A missed target is a finding, not a failure. */
    boolean run() throws IOException, InterruptedException {
        String where = deviceName + ", " + (cores > 0 ? cores : Runtime.getRuntime().availableProcessors())
                + " host cores" + (options.divisor > 1 ? ", sizes divided by " + options.divisor : "");
        Report.heading("Milliseconds: " + table, where);
        report.columns(Stream.concat(Stream.of("Workload       ", "Size       "),
                columns.stream().map(column -> column.title)).toArray(String[]::new));
        List<Times> rows = new ArrayList<>();
        try {
            for (Case next : Case.values()) {
                if (options.wants(next) && !(onThreads() && next.is(Case.Trait.NEEDS_DEVICE))) {
                    kind = next;
                    rows.add(measure());
                }
            }
        } finally {
            children.values().parallelStream().forEach(Child::close);
        }
        boolean allRight = report.end();
        Targets.print(table, rows);
        Chart.write(options.charts.resolve("bench-" + table + (cores > 0 ? "-" + cores : "") + ".svg"), where, rows);
        boolean aparapiNeverRan = options.peers.contains(Peer.APARAPI) && rows.size() > 1
                && rows.stream().allMatch(row -> Double.isNaN(row.of(Column.APARAPI)));
        return allRight && !aparapiNeverRan;
    }

    private boolean onThreads() {
        return table.equals(Worker.THREADS);
    }

    private Times measure() throws IOException, InterruptedException {
        double divisor = options.divisor * (onThreads() && kind == Case.TILED_MATMUL ? (double) BARRIER_DIVISOR : 1);
        int size = kind.size(table.equals("gpu"), 1 / divisor);
        failures.clear();
        List<Column> wanted = columns.stream()
                .filter(column -> column.appliesTo(kind, table) && options.peers.contains(column.peer)).toList();
        open(wanted, size);
        Map<Column, Double> medians = new EnumMap<>(Column.class);
        for (Mode phase : Mode.values()) {
            measurePhase(wanted.stream().filter(column -> column.phase() == phase).toList(), medians);
        }
        Times times = new Times(kind, kind.describe(size), medians);
        report.row(Stream.concat(Stream.of(Options.nameOf(kind), times.size()), columns.stream().map(column ->
                medians.containsKey(column) ? Report.figure(times.of(column)) : failures.getOrDefault(column, "")))
                .toArray(String[]::new));
        return times;
    }

    private void open(List<Column> wanted, int size) throws IOException, InterruptedException {
        Map<Peer, Column> oneEach = new EnumMap<>(Peer.class);
        wanted.forEach(column -> oneEach.putIfAbsent(column.peer, column));
        for (Peer peer : oneEach.keySet()) {
            // Their loops are shared by all kernels, and the JIT inlines only the first two into them.
            boolean needsFreshJvm = peer == Peer.STREAM || peer == Peer.APARAPI && onThreads();
            if (needsFreshJvm && children.containsKey(peer)) {
                children.remove(peer).close();
            }
            if (!children.containsKey(peer)) {
                // Until its first collection, a JVM pays a page fault for every 4 KiB that its launches allocate.
                boolean touchesHeap = !onThreads() && (peer == Peer.MERAPI || peer == Peer.APARAPI);
                children.put(peer, jvms.start(peer, device, cores, "-Xms2g",
                        touchesHeap ? "-XX:+AlwaysPreTouch" : "-XX:-AlwaysPreTouch"));
            }
        }
        together(List.copyOf(oneEach.values()), column -> "open " + kind + " " + size).forEach((column, name) -> {
            if (column != Column.STREAM && !name.equals(deviceName)) {
                children.get(column.peer).close();
                fail(column.peer, new Child.Failure("it chose " + name, ""));
            }
        });
    }

    private void measurePhase(List<Column> phase, Map<Column, Double> medians) throws InterruptedException {
        boolean cold = kind == Case.SECOND_INSTANCE;
        together(phase, column -> "first " + column.mode(kind));
        for (Column column : cold ? List.<Column>of() : phase) {
            together(List.of(column), any -> "warm " + column.mode(kind) + " " + warmUpMillis(column));
            together(List.of(column), any -> "tune " + column.mode(kind));
        }
        Map<Column, Long> spent = new EnumMap<>(Column.class);
        int turnMillis = cold ? 0 : 10;
        for (int round = 0; round < ROUNDS; round++) {
            for (Column column : phase) {
                if (spent.getOrDefault(column, 0L) < COLUMN_NANOS) {
                    long began = System.nanoTime();
                    together(List.of(column), any -> "time " + column.mode(kind) + " " + turnMillis);
                    spent.merge(column, System.nanoTime() - began, Long::sum);
                }
            }
        }
        together(phase, column -> "check " + column.mode(kind))
                .forEach((column, median) -> medians.put(column, Double.parseDouble(median)));
    }

    /** Where the launch itself counts, the JIT needs tens of thousands of them to finish with a library's Java. */
    private int warmUpMillis(Column column) {
        if (column == Column.MERAPI || column == Column.APARAPI || column == Column.STREAM) {
            if (kind == Case.EMPTY || kind == Case.SAXPY_1K) {
                return kind == Case.EMPTY ? 2500 : 1000;
            }
            if (kind.is(Case.Trait.BRIEF) || kind == Case.JACOBI) {
                return 500;
            }
        }
        return onThreads() || column == Column.STREAM ? 200 : 20;
    }

    /** Gives each column's peer its command, all at once, and returns the answers of those that are still sound. */
    private Map<Column, String> together(List<Column> asked, Function<Column, String> command)
            throws InterruptedException {
        List<Column> sound = asked.stream().filter(column -> !failures.containsKey(column)).toList();
        sound.forEach(column -> children.get(column.peer).send(command.apply(column)));
        Map<Column, String> answers = new EnumMap<>(Column.class);
        for (Column column : sound) {
            try {
                if (!failures.containsKey(column)) {
                    answers.put(column, children.get(column.peer).answer());
                }
            } catch (Child.Failure failure) {
                fail(column.peer, failure);
            }
        }
        return answers;
    }

    /** The peer gets a new JVM for the next workload. */
    private void fail(Peer peer, Child.Failure failure) {
        children.remove(peer);
        String entry = report.failed(peer, Options.nameOf(kind), failure);
        columns.stream().filter(column -> column.peer == peer && column.appliesTo(kind, table))
                .forEach(column -> failures.put(column, entry));
    }
}
