package io.merapi.bench.worker;

/** What is timed. */
public enum Mode {
    /** From arrays on the host to arrays on the host. */
    WHOLE,
    /** The same in overlapping slices, by hand. */
    SLICED,
    /** Launches on data that stays on the device. */
    KERNEL,
    /** The same with Java's floating-point results. */
    EXACT_KERNEL;

    boolean isResident() {
        return this == KERNEL || this == EXACT_KERNEL;
    }
}
