package io.merapi.bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;

/** One Markdown table, printed row by row, and the failures to explain below it. */
final class Report {
    private final List<String> notes = new ArrayList<>();
    private int[] widths;
    private boolean allRight = true;

    static void heading(String title, String subtitle) {
        System.out.printf("## %s%n%n%s; JDK %s%n%n", title, subtitle, Runtime.version());
    }

    /** Three digits, or nothing for NaN. */
    static String figure(double value) {
        if (!Double.isFinite(value)) {
            return "";
        }
        return value >= 100 ? Long.toString(Math.round(value))
                : new BigDecimal(value).round(new MathContext(3)).toPlainString();
    }

    static String verdict(double value, boolean met) {
        return Double.isNaN(value) ? "no figure" : met ? "met" : "MISSED";
    }

    /** Spaces after a title widen its column. */
    void columns(String... titles) {
        widths = List.of(titles).stream().mapToInt(String::length).toArray();
        row(titles);
        row(List.of(titles).stream().map(title -> "-".repeat(title.length())).toArray(String[]::new));
    }

    void row(String... cells) {
        StringBuilder line = new StringBuilder("|");
        for (int i = 0; i < cells.length; i++) {
            line.append(String.format(" %-" + widths[i] + "s |", cells[i]));
        }
        System.out.println(line);
    }

    /** Returns the entry for the table. Aparapi's failures are findings; the others fail the run. */
    String failed(Peer peer, String where, Child.Failure failure) {
        notes.add("- " + where + ", " + peer.title + ": " + failure.getMessage());
        if (peer != Peer.APARAPI && !failure.output.isEmpty()) {
            notes.add(failure.output.indent(8).stripTrailing());
        }
        allRight &= peer == Peer.APARAPI;
        return failure.getMessage().contains("crashed") ? "crashed" : "failed";
    }

    /** Returns whether the run may still succeed. */
    boolean end() {
        System.out.println();
        if (!notes.isEmpty()) {
            System.out.println(String.join("\n", notes) + "\n");
        }
        return allRight;
    }
}
