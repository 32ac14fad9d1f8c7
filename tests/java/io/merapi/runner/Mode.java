package io.merapi.runner;

import java.util.Arrays;
import java.util.Locale;

/** A way to run tests. Each but {@link #C} is one JVM. */
enum Mode {
    DEVICE("!extended & !remote"),
    OCLGRIND("kernel & !extended"),
    THREADS("kernel & !extended"),
    NO_OPENCL("kernel & !extended"),
    EXTENDED("extended"),
    REMOTE("(kernel | remote) & !extended"),
    C("none()");

    private final String tags;

    Mode(String tags) {
        this.tags = tags;
    }

    static Mode named(String name) {
        return Arrays.stream(values()).filter(mode -> mode.toString().equals(name)).findFirst().orElseThrow(
                () -> new IllegalArgumentException("unknown mode " + name + "; use " + Arrays.toString(values())));
    }

    /** The JUnit tag expression that selects this mode's tests. */
    String tags() {
        return tags;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
