package io.merapi.internal.opencl;

import java.util.List;
import java.util.Optional;

/**
 * An OpenCL device, as its driver describes it.
 *
 * @param index its place in {@link Discovery#devices()}
 * @param maxGroupSizes the most items of a group in each of the three dimensions
 * @param sharesHostMemory false for a discrete device
 * @param unusableReason why no kernel can run on it, if none can
 */
public record ClDevice(int index, ClPlatform platform, Type type, String name, String vendor, String version,
        String driverVersion, int computeUnits, int clockMegahertz, int maxGroupSize, List<Integer> maxGroupSizes,
        long globalMemoryBytes, long localMemoryBytes, long maxAllocationBytes, boolean sharesHostMemory,
        boolean hasDoubles, Optional<String> unusableReason) {

    /** The kinds of device. */
    public enum Type { GPU, ACCELERATOR, CPU, OTHER }

    /** Returns whether it is served by {@code pocld}, as facts.c tells. */
    public boolean isRemote() {
        return version.contains("pocl-remote");
    }

    /** Written out, since JDK 17 keeps the loader of a record whose generated one has run. */
    @Override
    public boolean equals(Object other) {
        return other instanceof ClDevice that && index == that.index && name.equals(that.name);
    }

    @Override
    public int hashCode() {
        return index;
    }
}
