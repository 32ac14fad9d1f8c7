package io.merapi.bench;

import io.merapi.bench.worker.MemoryUse;
import io.merapi.bench.workloads.Case;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** Time and host memory at the usual size and at ten times it. Each row has a JVM of its own. */
final class MemoryTable {
    private static final List<Case> USUAL = List.of(Case.SAXPY, Case.MANDELBROT, Case.ROWS);
    private static final int PINNED_LIMIT_MIB = 256;

    private final Options options;
    private final Jvms jvms;
    private final String device;
    private final Report report = new Report();

    /** In milliseconds and MiB. */
    private record Use(double time, double arrays, double before, double peak, double pinned) {
        /** A copy would be resident or pinned. Some drivers' pinned memory is both. */
        double added() {
            return Math.max(peak - before, Double.isNaN(pinned) ? 0 : pinned);
        }
    }

    MemoryTable(Options options, Jvms jvms, String device) {
        this.options = options;
        this.jvms = jvms;
        this.device = device;
    }

    boolean run() throws IOException, InterruptedException {
        Report.heading("Memory, in MiB", Bench.deviceName(device));
        report.columns("Workload  ", "Size         ", "Peer   ", "ms     ", "Arrays", "Resident before", "At the peak",
                "Pinned", "Pinned under " + PINNED_LIMIT_MIB, "Growth / the arrays'", "No second copy");
        for (Case kind : options.cases.isEmpty() ? USUAL : options.cases) {
            boolean compares = kind == Case.SAXPY || options.cases.contains(kind);
            for (Peer peer : compares ? List.of(Peer.MERAPI, Peer.APARAPI) : List.of(Peer.MERAPI)) {
                if (options.peers.contains(peer) && !kind.is(Case.Trait.BRIEF)) {
                    measure(kind, peer, 10, measure(kind, peer, 1, null));
                }
            }
        }
        return report.end();
    }

    /**
     * A second copy of an array would grow with it, which staging does not. The smallest array that could be copied is
     * half of saxpy's data, so the limit is half of that.
     */
    private Use measure(Case kind, Peer peer, int scale, Use smaller) throws IOException, InterruptedException {
        int size = kind.size(device.equals("gpu"), (double) scale / options.divisor);
        String name = Options.nameOf(kind);
        boolean judged = peer == Peer.MERAPI;
        try (Child child = jvms.start(peer, device, options.cores, "-D" + MemoryUse.WATCH_BUFFERS + "=" + judged)) {
            child.send("memory " + kind + " " + size);
            double[] said = Arrays.stream(child.answer().split(" ")).mapToDouble(Double::parseDouble).toArray();
            Use use = new Use(said[0], said[1], said[2], said[3], said[4]);
            double growth = smaller == null ? Double.NaN
                    : (use.added() - smaller.added()) / (use.arrays - smaller.arrays);
            report.row(name, kind.describe(size), peer.title, Report.figure(use.time), Report.figure(use.arrays),
                    Report.figure(use.before), Report.figure(use.peak), Report.figure(use.pinned),
                    judged ? Report.verdict(use.pinned, use.pinned < PINNED_LIMIT_MIB) : "",
                    Report.figure(Math.rint(growth * 1000) / 1000),
                    judged && scale > 1 && device.equals("gpu") ? Report.verdict(growth, growth < .25) : "");
            return use;
        } catch (Child.Failure failure) {
            report.row(name, kind.describe(size), peer.title, report.failed(peer, name, failure), "", "", "", "", "",
                    "", "");
            return null;
        }
    }
}
