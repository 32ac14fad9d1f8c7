package io.merapi.internal.opencl;

import io.merapi.internal.diagnostics.Log;
import java.util.Optional;

/**
 * The properties that say how devices are looked for.
 *
 * @param library the one loader or driver to use
 * @param deadlineMillis 0 if the runtime is to choose
 */
public record DiscoverySettings(Optional<String> library, int deadlineMillis) {
    private static final String TIMEOUT = "merapi.discovery.timeout";
    private static final double MILLIS_PER_SECOND = 1000;

    /** Reads the properties. A bad timeout gets a warning and the default, since discovery never throws. */
    public static DiscoverySettings read() {
        return new DiscoverySettings(libraryProperty(), parseDeadline(System.getProperty(TIMEOUT, "")));
    }

    /** Returns the value of {@code merapi.opencl.library}. */
    public static Optional<String> libraryProperty() {
        return Optional.of(System.getProperty("merapi.opencl.library", "")).filter(name -> !name.isEmpty());
    }

    private static int parseDeadline(String value) {
        String text = value.strip();
        int millis = text.matches("[0-9]*\\.?[0-9]+") ? (int) (Double.parseDouble(text) * MILLIS_PER_SECOND) : 0;
        if (millis == 0 && !text.isEmpty()) {
            Log.warn("-D" + TIMEOUT + " can be a number of seconds from 0.001, not " + value);
        }
        return millis;
    }
}
