package io.merapi.internal.opencl;

import io.merapi.internal.diagnostics.Log;
import java.util.Locale;
import java.util.Optional;

/**
 * The properties that say how devices are looked for, and waited for.
 *
 * @param library the one loader or driver to use
 * @param deadlineMillis 0 if the runtime is to choose
 * @param waitMillis for each call on a device; 0 if the runtime is to choose, and negative for no deadline
 */
public record DiscoverySettings(Optional<String> library, int deadlineMillis, int waitMillis) {
    private static final String TIMEOUT = "merapi.discovery.timeout";
    private static final String DEVICE_TIMEOUT = "merapi.device.timeout";
    private static final double MILLIS_PER_SECOND = 1000;

    /** Reads the properties. A bad timeout gets a warning and the default, since discovery never throws. */
    public static DiscoverySettings read() {
        return new DiscoverySettings(libraryProperty(), parseDeadline(TIMEOUT, ""), readDeviceTimeout());
    }

    /** Returns the value of {@code merapi.opencl.library}. */
    public static Optional<String> libraryProperty() {
        return Optional.of(System.getProperty("merapi.opencl.library", "")).filter(name -> !name.isEmpty());
    }

    private static int readDeviceTimeout() {
        return switch (System.getProperty(DEVICE_TIMEOUT, "").strip().toLowerCase(Locale.ROOT)) {
            case "auto" -> 0;
            case "never" -> -1;
            default -> parseDeadline(DEVICE_TIMEOUT, "auto, never or ");
        };
    }

    private static int parseDeadline(String property, String otherChoices) {
        String value = System.getProperty(property, "");
        String text = value.strip();
        int millis = text.matches("[0-9]*\\.?[0-9]+") ? (int) (Double.parseDouble(text) * MILLIS_PER_SECOND) : 0;
        if (millis == 0 && !text.isEmpty()) {
            Log.warn("-D" + property + " can be " + otherChoices + "a number of seconds from 0.001, not " + value);
        }
        return millis;
    }
}
