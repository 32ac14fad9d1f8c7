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

    /** Written out, since JDK 17 keeps the loader of a record whose generated one has run. */
    @Override
    public boolean equals(Object other) {
        return other instanceof Addresses that && start == that.start && end == that.end;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(start);
    }
}
