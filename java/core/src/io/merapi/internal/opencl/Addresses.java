package io.merapi.internal.opencl;

/** The native memory from {@code start} up to {@code end}. */
record Addresses(long start, long end) {
    long bytes() {
        return end - start;
    }

    boolean overlaps(Addresses other) {
        return Math.max(start, other.start) < Math.min(end, other.end);
    }

    boolean contains(Addresses other) {
        return start <= other.start && other.end <= end;
    }

    Addresses hull(Addresses other) {
        return new Addresses(Math.min(start, other.start), Math.max(end, other.end));
    }
}
