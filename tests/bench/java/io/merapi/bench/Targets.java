package io.merapi.bench;

import io.merapi.bench.workloads.Case;
import java.util.List;
import java.util.Map;

/** Judges the times of a speed table by the project's targets. */
final class Targets {
    /** "No slower" allows for noise. */
    private static final double NO_SLOWER = 1.05;
    private static final Map<Case, Double> TIMES_FASTER_ON_A_GPU = Map.of(Case.SAXPY, 1.2, Case.MANDELBROT, 2.0,
            Case.MANDELBROT_ODD, 20.0, Case.ROWS, 10.0, Case.MATMUL, 2.0, Case.SECOND_INSTANCE, 100.0);

    private final Report report = new Report();
    private int met;
    private int missed;
    private int unknown;

    private Targets() {
    }

    static void print(String table, List<Times> rows) {
        Targets targets = new Targets();
        targets.report.columns("Workload       ", "Merapi's                      ", "Ratio  ", "Target       ",
                "Verdict  ");
        for (Times row : rows) {
            switch (table) {
                case "gpu" -> targets.judgeGpu(row);
                case "cpu" -> targets.atMost(row, "time / Aparapi's", Column.MERAPI, Column.APARAPI,
                        row.kind() == Case.SPARSE ? Double.NaN : 1.1);
                default -> {
                    targets.atMost(row, "time / the stream's", Column.MERAPI, Column.STREAM, 1.15);
                    targets.atMost(row, "time / Aparapi's", Column.MERAPI, Column.APARAPI, NO_SLOWER);
                }
            }
        }
        System.out.printf("%nTargets: %d met, %d missed, %d without a figure.%n%n", targets.met, targets.missed,
                targets.unknown);
    }

    private void judgeGpu(Times row) {
        Case kind = row.kind();
        Double faster = TIMES_FASTER_ON_A_GPU.get(kind);
        if (faster == null) {
            atMost(row, "time / Aparapi's", Column.MERAPI, Column.APARAPI,
                    kind == Case.SPARSE ? Double.NaN : NO_SLOWER);
        } else {
            double ratio = row.of(Column.APARAPI) / row.of(Column.MERAPI);
            judge(row, "speed / Aparapi's", ratio, "at least " + faster, ratio >= faster);
        }
        if (kind == Case.SAXPY || kind == Case.MANDELBROT) {
            atMost(row, "time / sliced by hand", Column.MERAPI, Column.HAND_SLICED, 1.1);
        }
        double kernelLimit = kind == Case.SPARSE ? 1.15 : 1.05;
        if (Column.KERNEL.appliesTo(kind, "gpu")) {
            atMost(row, "kernel / by hand", Column.KERNEL, Column.HAND_KERNEL, kernelLimit);
        }
        if (Column.EXACT_KERNEL.appliesTo(kind, "gpu")) {
            atMost(row, "kernel / by hand, exact floats", Column.EXACT_KERNEL, Column.HAND_EXACT_KERNEL, kernelLimit);
        }
    }

    /** Without a limit the ratio is only reported. */
    private void atMost(Times row, String what, Column ours, Column theirs, double limit) {
        double ratio = row.of(ours) / row.of(theirs);
        if (Double.isNaN(limit)) {
            report.row(Options.nameOf(row.kind()), what, Report.figure(ratio), "none", "");
        } else {
            judge(row, what, ratio, "at most " + limit, ratio <= limit);
        }
    }

    private void judge(Times row, String what, double ratio, String target, boolean holds) {
        report.row(Options.nameOf(row.kind()), what, Report.figure(ratio), target, Report.verdict(ratio, holds));
        if (Double.isNaN(ratio)) {
            unknown++;
        } else if (holds) {
            met++;
        } else {
            missed++;
        }
    }
}
