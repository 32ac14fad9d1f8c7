package io.merapi.runner;

/** How many times longer than usual the tests' own deadlines are. An emulator needs more than 1. */
public final class Patience {
    public static final String PROPERTY = "merapi.test.patience";
    public static final int FACTOR = Integer.getInteger(PROPERTY, 1);

    private Patience() {
    }
}
