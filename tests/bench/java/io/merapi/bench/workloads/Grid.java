package io.merapi.bench.workloads;

/** A range, and the group that suits a peer which does not choose one itself. */
public record Grid(int width, int height, int groupWidth, int groupHeight, Groups groups) {
    /** Who chooses the group. */
    public enum Groups {
        /** Each peer takes what is best for it. */
        FREE,
        /** The kernel needs this one. */
        FIXED,
        /** What {@code Range.create(n)} gives. */
        DEFAULT,
        /** What {@code Range.create(device, n)} gives. */
        DEVICE_DEFAULT
    }

    static Grid line(int length) {
        return line(length, Groups.FREE);
    }

    static Grid line(int length, Groups groups) {
        return new Grid(length, 1, 256, 1, groups);
    }

    static Grid square(int side) {
        return new Grid(side, side, 32, 8, Groups.FREE);
    }
}
