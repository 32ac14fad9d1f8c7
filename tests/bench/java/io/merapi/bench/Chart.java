package io.merapi.bench;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Draws how many times faster than Aparapi each workload ran, as bars on a logarithmic scale. */
final class Chart {
    private static final int WIDTH = 760;
    private static final int LEFT = 280;
    private static final int RIGHT = 700;
    private static final int TOP = 78;
    private static final int ROW_HEIGHT = 24;

    private final StringBuilder svg = new StringBuilder();
    private final double lowest;
    private final double highest;

    private Chart(List<Times> rows) {
        lowest = Math.min(.5, rows.stream().mapToDouble(Chart::speedUp).min().orElseThrow());
        highest = Math.max(2, rows.stream().mapToDouble(Chart::speedUp).max().orElseThrow());
    }

    /** Writes nothing unless some workload has both times. */
    static void write(Path file, String where, List<Times> all) throws IOException {
        List<Times> rows = all.stream().filter(row -> Double.isFinite(speedUp(row))).toList();
        if (!rows.isEmpty()) {
            Files.createDirectories(file.toAbsolutePath().getParent());
            Files.writeString(file, new Chart(rows).draw(where, rows));
            System.out.println("The chart is " + file + "\n");
        }
    }

    private static double speedUp(Times row) {
        return row.of(Column.APARAPI) / row.of(Column.MERAPI);
    }

    private double x(double ratio) {
        return LEFT + (RIGHT - LEFT) * Math.log(ratio / lowest) / Math.log(highest / lowest);
    }

    private String draw(String where, List<Times> rows) {
        int bottom = TOP + ROW_HEIGHT * rows.size();
        add("<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %1$d %2$d' role='img'"
                + " font-family='sans-serif' font-size='13' fill='#24292f'>", WIDTH, bottom + 16);
        add("<rect width='100%%' height='100%%' fill='white'/>");
        add("<text x='16' y='26' font-size='16' font-weight='bold'>Merapi's speed as a multiple of Aparapi's</text>");
        add("<text x='16' y='46' fill='#57606a'>%s</text>", where.replace("&", "&amp;").replace("<", "&lt;"));
        for (int power = (int) Math.ceil(Math.log10(lowest)); power <= Math.log10(highest); power++) {
            double x = x(Math.pow(10, power));
            add("<path d='M%.1f %dV%d' stroke='%s'/>", x, TOP - 4, bottom, power == 0 ? "#57606a" : "#d8dee4");
            add("<text x='%.1f' y='%d' text-anchor='middle' fill='#57606a'>%s&#215;</text>", x, TOP - 9,
                    BigDecimal.ONE.scaleByPowerOfTen(power).toPlainString());
        }
        for (int i = 0; i < rows.size(); i++) {
            drawRow(rows.get(i), TOP + ROW_HEIGHT * i);
        }
        return svg + "</svg>\n";
    }

    private void drawRow(Times row, int y) {
        double ratio = speedUp(row);
        add("<text x='16' y='%d'>%s</text>", y + 16, Options.nameOf(row.kind()));
        add("<text x='%d' y='%d' text-anchor='end' fill='#57606a'>%s</text>", LEFT - 24, y + 16, row.size());
        add("<rect x='%.1f' y='%d' width='%.1f' height='16' fill='%s'/>", Math.min(x(1), x(ratio)), y + 4,
                Math.abs(x(ratio) - x(1)), ratio >= 1 ? "#0969da" : "#bc4c00");
        add("<text x='%.1f' y='%d'>%s&#215;</text>", Math.max(x(1), x(ratio)) + 6, y + 16, Report.figure(ratio));
    }

    private void add(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}
