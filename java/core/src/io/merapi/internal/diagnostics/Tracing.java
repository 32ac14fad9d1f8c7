package io.merapi.internal.diagnostics;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;

/** What the user has asked to see. It is read once, into constants, so that the JIT drops the code of all else. */
public final class Tracing {
    static {
        for (String warning : Property.misspelt(System.getProperties().stringPropertyNames())) {
            Log.warn(warning);
        }
    }

    private static final String TRACE = readTrace();

    static final boolean LOGS_CALLS = "calls".equalsIgnoreCase(TRACE);
    /** Each of these three is null when it is off. */
    static final Timeline TIMELINE = namesTimeline(TRACE) ? Timeline.open(TRACE) : null;
    static final Profile PROFILE = "true".equals(Property.PROFILE.choice().orElse("")) ? new Profile() : null;
    static final Path DUMP = createDumpFolder();

    /** Whether any of them is on. */
    public static final boolean IS_ON = LOGS_CALLS || TIMELINE != null || PROFILE != null || DUMP != null;

    private Tracing() {
    }

    private static String readTrace() {
        String value = Property.TRACE.value().orElse("off").strip();
        if (!"off".equalsIgnoreCase(value) && !"calls".equalsIgnoreCase(value) && !namesTimeline(value)) {
            Property.TRACE.reject(value);
        }
        return value;
    }

    private static boolean namesTimeline(String value) {
        return value.toLowerCase(Locale.ROOT).endsWith(".json");
    }

    private static Path createDumpFolder() {
        Optional<String> value = Property.DUMP.value();
        if (value.isEmpty()) {
            return null;
        }
        if (value.get().isBlank()) {
            Property.DUMP.reject("");
            return null;
        }
        try {
            Path folder = Path.of(value.get()).toAbsolutePath();
            return Files.isDirectory(folder) ? folder : Files.createDirectories(folder);
        } catch (IOException | InvalidPathException e) {
            Log.warn("-Dmerapi.dump=" + value.get() + " saves nothing, since that folder cannot be created: " + e);
            return null;
        }
    }
}
