package io.merapi.internal.diagnostics;

import java.util.Locale;

/** Figures as the profile prints them. */
final class Units {
    private Units() {
    }

    static String time(long nanos) {
        return scaled(nanos / 1e3, 1000, "us", "ms", "s");
    }

    static String bytes(long bytes) {
        return bytes < 1024 ? bytes + " B" : scaled(bytes / 1024.0, 1024, "KiB", "MiB", "GiB", "TiB");
    }

    static long percent(long part, long whole) {
        return whole <= 0 ? 0 : Math.round(100.0 * part / whole);
    }

    static String count(long count, String one, String several) {
        return count + " " + (count == 1 ? one : several);
    }

    private static String scaled(double value, int step, String... units) {
        double shown = value;
        int unit = 0;
        for (; shown >= step && unit + 1 < units.length; unit++) {
            shown /= step;
        }
        return String.format(Locale.ROOT, "%.1f %s", shown, units[unit]);
    }
}
