package io.merapi.bench.workloads;

import java.util.List;
import java.util.stream.Stream;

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

    /** The other groups that are worth a try on an OpenCL device. Aparapi allows at most 256 items. */
    public List<Grid> otherGroups() {
        return (height == 1 ? Stream.of(withGroup(128, 1), withGroup(64, 1))
                : Stream.of(withGroup(16, 16), withGroup(128, 2))).filter(Grid::hasWholeGroups).toList();
    }

    public Grid withGroup(int newWidth, int newHeight) {
        return new Grid(width, height, newWidth, newHeight, groups);
    }

    private boolean hasWholeGroups() {
        return width % groupWidth == 0 && height % groupHeight == 0;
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
