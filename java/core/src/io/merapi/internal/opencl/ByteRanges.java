package io.merapi.internal.opencl;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A set of byte offsets, as ranges that do not overlap. */
final class ByteRanges {
    /** From each start to its end. */
    private final NavigableMap<Long, Long> ranges = new TreeMap<>();
    /** If it is not 0, the set is all offsets below it, and the map is unused. That spares each launch some work. */
    private long all;

    void setAllBelow(long end) {
        all = end;
        ranges.clear();
    }

    boolean isEmpty() {
        return all == 0 && ranges.isEmpty();
    }

    /** Returns the members from {@code start} up to {@code end}, as a map from each start to its end. */
    Map<Long, Long> within(long start, long end) {
        Map<Long, Long> parts = new TreeMap<>();
        meeting(start, end).forEach((from, to) -> parts.put(Math.max(from, start), Math.min(to, end)));
        return parts;
    }

    void remove(long start, long end) {
        new TreeMap<>(meeting(start, end)).forEach((from, to) -> {
            ranges.remove(from);
            if (from < start) {
                ranges.put(from, start);
            }
            if (end < to) {
                ranges.put(end, to);
            }
        });
    }

    private Map<Long, Long> meeting(long start, long end) {
        if (all != 0) {
            ranges.put(0L, all);
            all = 0;
        }
        Map.Entry<Long, Long> before = ranges.floorEntry(start);
        long first = before != null && before.getValue() > start ? before.getKey() : start;
        return start == end ? Map.of() : ranges.subMap(first, end);
    }
}
