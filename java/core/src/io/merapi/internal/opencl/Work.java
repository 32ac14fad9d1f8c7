package io.merapi.internal.opencl;

import java.util.function.IntPredicate;

/** The items and passes of a launch, in primitive fields, which JNI reads ten times faster than an array. */
public record Work(int dimensions, int sizeX, int sizeY, int sizeZ, int groupX, int groupY, int groupZ,
        boolean groupIsHint, int passes, IntPredicate gate, SliceWatcher watcher, Team team) {
    /**
     * Spreads the arrays over the fields.
     *
     * @param sizes one to three positive sizes
     * @param groupSizes a divisor of each size, or null to leave the choice open
     * @param groupIsHint whether the choice is open too for a kernel that never looks at its group
     * @param gate says before each pass whether it is to run; null for a single pass that always does
     * @param watcher may be null
     * @param team null for one device
     */
    public Work(int[] sizes, int[] groupSizes, boolean groupIsHint, int passes, IntPredicate gate,
            SliceWatcher watcher, Team team) {
        this(sizes.length, at(sizes, 0), at(sizes, 1), at(sizes, 2), at(groupSizes, 0), at(groupSizes, 1),
                at(groupSizes, 2), groupIsHint, passes, gate, watcher, team);
    }

    private static int at(int[] values, int index) {
        return values != null && index < values.length ? values[index] : 0;
    }
}
