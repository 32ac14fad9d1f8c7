package io.merapi.bench.primitives;

import java.util.Locale;
import java.util.function.DoubleSupplier;

/**
 * One line of the table.
 *
 * @param peerMillis asked only for printing, since CUDA's figures come last; NaN if there is none
 * @param limit the most that Merapi's time may be of the peer's, or NaN if the ratio is only reported
 */
record Row(String operation, int elements, double millis, String peer, DoubleSupplier peerMillis, double limit) {
    static final String HEADING = """
            | Operation | Elements | Merapi, ms | Peer | Peer, ms | Merapi / peer | At most | Verdict |
            |---|--:|--:|---|--:|--:|--:|---|""";

    @Override
    public String toString() {
        double ratio = millis / peerMillis.getAsDouble();
        String verdict = Double.isNaN(limit) ? ""
                : Double.isNaN(ratio) ? "no figure" : ratio <= limit ? "met" : "MISSED";
        return String.format(Locale.ROOT, "| %s | %,d | %.4g | %s | %s | %s | %s | %s |", operation, elements, millis,
                peer, figure("%.4g", peerMillis.getAsDouble()), figure("%.3f", ratio), figure("%.2f", limit), verdict);
    }

    private static String figure(String format, double value) {
        return Double.isNaN(value) ? "" : String.format(Locale.ROOT, format, value);
    }
}
