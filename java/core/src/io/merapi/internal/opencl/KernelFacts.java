package io.merapi.internal.opencl;

import java.util.List;
import java.util.Set;

/**
 * A built kernel, as its driver describes it.
 *
 * @param source its OpenCL C
 * @param localBytes of one group, without arrays whose length depends on the launch
 * @param privateBytes of one item
 * @param referenceFields the names of the target's own fields whose objects or arrays a launch uses
 * @param parameters empty unless it is a {@link Source} with options, as is the next
 * @param requiredGroup three sizes, if the kernel declares them
 */
public record KernelFacts(String source, int maxGroupSize, int preferredGroupMultiple, long localBytes,
        long privateBytes, Set<String> referenceFields, List<Parameter> parameters, List<Integer> requiredGroup) {
}
