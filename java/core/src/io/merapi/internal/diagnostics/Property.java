package io.merapi.internal.diagnostics;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Every {@code merapi.*} system property. Whoever reads one judges its value, most simply with {@link #choice}. */
public enum Property {
    CACHE("merapi.cache", "a folder", "off"),
    CHECKS("merapi.checks", "on", "off"),
    DEVICE("merapi.device", "gpu", "cpu", "threads", "sequential", "an index", "part of a name"),
    DEVICE_TIMEOUT("merapi.device.timeout", "auto", "never", "a number of seconds"),
    DISCOVERY_TIMEOUT("merapi.discovery.timeout", "a number of seconds"),
    DUMP("merapi.dump", "a folder"),
    FALLBACK("merapi.fallback", "allow", "never"),
    FLOATS("merapi.floats", "auto", "exact"),
    MEMORY_LIMIT("merapi.memory.limit", "a number of bytes, such as 512m"),
    MERGE("merapi.merge", "always", "never"),
    OPENCL_LIBRARY("merapi.opencl.library", "an OpenCL loader", "a driver"),
    PARALLEL("merapi.parallel", "auto", "tiles", "blocks"),
    PROFILE("merapi.profile", "true", "false"),
    REBUILD("merapi.rebuild", "always"),
    SLICES("merapi.slices", "auto", "a number from 1"),
    TMPDIR("merapi.tmpdir", "a folder"),
    TRACE("merapi.trace", "calls", "a file whose name ends in .json", "off"),
    TRANSFER("merapi.transfer", "auto", "staged", "in-place", "shared");

    private static final String PREFIX = "merapi.";
    /** Merapi's own tests and benchmark pass their settings under these. */
    private static final List<String> RESERVED = List.of("merapi.test.", "merapi.bench.");
    private static final int MOST_TYPING_ERRORS = 3;

    private final String key;
    private final List<String> choices;

    Property(String key, String... choices) {
        this.key = key;
        this.choices = List.of(choices);
    }

    /** Returns the value if it is one of the choices. Any other gets a warning, so call this once. */
    public Optional<String> choice() {
        Optional<String> value = value();
        if (value.isEmpty()) {
            return value;
        }
        String word = value.get().strip().toLowerCase(Locale.ROOT);
        if (choices.contains(word)) {
            return Optional.of(word);
        }
        reject(value.get());
        return Optional.empty();
    }

    String key() {
        return key;
    }

    Optional<String> value() {
        return Optional.ofNullable(System.getProperty(key));
    }

    void reject(String value) {
        Log.warn("-D" + key + " can be " + listed(choices, " or ") + ", not " + (value.isBlank() ? "empty" : value));
    }

    /** Returns a warning for each of these names that looks like Merapi's but is not. */
    static List<String> misspelt(Set<String> names) {
        List<String> warnings = new ArrayList<>();
        for (String name : new TreeSet<>(names)) {
            if (name.regionMatches(true, 0, PREFIX, 0, PREFIX.length()) && !isKnown(name)) {
                warnings.add("-D" + name + " is unknown and has no effect. " + suggestion(name));
            }
        }
        return warnings;
    }

    static boolean isKnown(String name) {
        for (Property property : values()) {
            if (property.key.equals(name)) {
                return true;
            }
        }
        for (String prefix : RESERVED) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    private static String suggestion(String name) {
        List<String> keys = new ArrayList<>();
        String guess = "";
        int fewest = MOST_TYPING_ERRORS + 1;
        for (Property property : values()) {
            keys.add(property.key);
            int edits = editsBetween(name.toLowerCase(Locale.ROOT), property.key);
            if (edits < fewest) {
                fewest = edits;
                guess = "Did you mean " + property.key + " (" + listed(property.choices, " or ") + ")? ";
            }
        }
        return guess + "The properties are " + listed(keys, " and ");
    }

    /** Levenshtein's distance. */
    private static int editsBetween(String from, String to) {
        int[] row = new int[to.length() + 1];
        for (int j = 0; j < row.length; j++) {
            row[j] = j;
        }
        for (int i = 0; i < from.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 1; j < row.length; j++) {
                int replaced = diagonal + (from.charAt(i) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }

    private static String listed(List<String> words, String beforeLast) {
        int last = words.size() - 1;
        return last == 0 ? words.get(0) : String.join(", ", words.subList(0, last)) + beforeLast + words.get(last);
    }
}
