package io.merapi.bench;

import java.io.IOException;
import java.util.Arrays;
import java.util.stream.Stream;

/** The worst stall of an allocating thread under G1 while a kernel runs for two seconds. */
final class StallTable {
    private static final int LIMIT_MS = 50;

    private final Options options;
    private final Jvms jvms;
    private final String device;
    private final Report report = new Report();

    StallTable(Options options, Jvms jvms, String device) {
        this.options = options;
        this.jvms = jvms;
        this.device = device;
    }

    boolean run() throws IOException, InterruptedException {
        Report.heading("Stalls of an allocating thread under G1", Bench.deviceName(device));
        report.columns("Peer   ", "Arrays             ", "In place, MiB", "Launch, ms", "Collections",
                "Worst stall, ms", "Under " + LIMIT_MS + " ms");
        measure(Peer.MERAPI, "as it chooses");
        measure(Peer.MERAPI, "in place, 16 slices", "-Dmerapi.transfer=in-place", "-Dmerapi.slices=16");
        measure(Peer.APARAPI, "as it chooses");
        return report.end();
    }

    /**
     * The young generation is small so that collections are needed. The heap is touched and cannot grow, so that none
     * waits for pages.
     */
    private void measure(Peer peer, String arrays, String... settings) throws IOException, InterruptedException {
        if (!options.peers.contains(peer)) {
            return;
        }
        int length = Math.max(1, (device.equals("gpu") ? 64 : 4) / options.divisor) << 20;
        String[] all = Stream.concat(Stream.of("-XX:+UseG1GC", "-Xms2g", "-Xmx2g", "-Xmn64m", "-XX:+AlwaysPreTouch"),
                Stream.of(settings)).toArray(String[]::new);
        try (Child child = jvms.start(peer, device, options.cores, all)) {
            child.send("stall " + length + " 2");
            double[] said = Arrays.stream(child.answer().split(" ")).mapToDouble(Double::parseDouble).toArray();
            boolean met = said[1] < LIMIT_MS;
            String verdict = met && said[2] == 0 ? "no figure" : Report.verdict(said[1], met);
            report.row(peer.title, arrays, Report.figure(said[3]), Report.figure(said[0]),
                    Long.toString((long) said[2]), Report.figure(said[1]), peer == Peer.MERAPI ? verdict : "");
        } catch (Child.Failure failure) {
            report.row(peer.title, arrays, report.failed(peer, arrays, failure), "", "", "", "");
        }
    }
}
