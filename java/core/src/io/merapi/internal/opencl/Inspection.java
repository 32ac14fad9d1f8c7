package io.merapi.internal.opencl;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Collects what the native library says of a kernel that it has built. */
public final class Inspection {
    private final Set<String> fields = new HashSet<>();
    private final List<Parameter> parameters = new ArrayList<>();
    private List<Integer> requiredGroup = List.of();
    private KernelFacts facts;

    void addField(String name) {
        fields.add(name);
    }

    void addParameter(String name, String type, int space, boolean isConst) {
        parameters.add(new Parameter(name, type, Parameter.Space.values()[space], isConst));
    }

    void requireGroup(int x, int y, int z) {
        requiredGroup = x == 0 ? List.of() : List.of(x, y, z);
    }

    void report(String source, int maxGroupSize, int preferredGroupMultiple, long localBytes, long privateBytes) {
        facts = new KernelFacts(source, maxGroupSize, preferredGroupMultiple, localBytes, privateBytes,
                Set.copyOf(fields), List.copyOf(parameters), requiredGroup);
    }

    /** Returns null unless the kernel was built. */
    public KernelFacts facts() {
        return facts;
    }
}
