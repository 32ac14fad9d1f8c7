package io.merapi.internal.source;

import io.merapi.Device;
import io.merapi.DeviceException;
import io.merapi.Execution;
import io.merapi.Range;
import io.merapi.internal.JavaDevice;
import io.merapi.internal.SourceKernel;
import io.merapi.internal.opencl.KernelFacts;
import io.merapi.internal.opencl.SourceArgument;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A built kernel of the user's, whose arguments are held to its parameters. Immutable. */
public final class CheckedKernel {
    /** The driver's codes for which the source or the options are to blame. */
    private static final Pattern REJECTED =
            Pattern.compile("CL_BUILD_PROGRAM_FAILURE|CL_INVALID_(BUILD|COMPILER)_OPTIONS");
    private static final String NO_SUCH_KERNEL = "CL_INVALID_KERNEL_NAME";
    private static final Pattern INCLUDE = Pattern.compile("#[ \\t]*include|(^|\\s)-include");

    private final Device device;
    private final String name;
    private final SourceKernel kernel;
    private final List<Slot> slots;
    private final List<Integer> requiredGroup;

    /** Builds the kernel. See {@code OpenClSource.build} for what it throws. */
    public CheckedKernel(Device device, SourceText source, String options, String name) {
        Optional<String> obstacle = device instanceof JavaDevice java
                ? java.standInReason().or(() -> Optional.of("it is no OpenCL device")) : device.unusableReason();
        if (obstacle.isPresent()) {
            throw new IllegalArgumentException("OpenCL C cannot run on " + device + ": " + obstacle.get());
        }
        this.device = device;
        this.name = name;
        String text = source.text() + freshEnding(source, options);
        kernel = new SourceKernel(device, text, name, options);
        KernelFacts facts = build(source, options);
        requiredGroup = facts.requiredGroup();
        List<ElementType> types = TypeProbe.typesOf(device, text, options, facts.parameters());
        slots = IntStream.range(0, types.size())
                .mapToObj(i -> new Slot(name, i + 1, facts.parameters().get(i), types.get(i))).toList();
    }

    /** Returns a last line. If the driver reads headers, it is one that no cache has seen, as they may have changed. */
    private static String freshEnding(SourceText source, String options) {
        boolean readsHeaders = INCLUDE.matcher(source.text()).find() || INCLUDE.matcher(options).find();
        return readsHeaders ? "\n// " + UUID.randomUUID() + "\n" : "\n";
    }

    private KernelFacts build(SourceText source, String options) {
        try {
            return kernel.build();
        } catch (DeviceException e) {
            String reason = e.getMessage();
            if (REJECTED.matcher(reason).find()) {
                throw new IllegalArgumentException(source.name() + " does not build on " + device
                        + (options.isEmpty() ? "" : " with " + options) + ": "
                        + source.annotate(reason.substring(Math.max(0, reason.indexOf("clBuildProgram")))));
            }
            if (reason.contains(NO_SUCH_KERNEL)) {
                throw new IllegalArgumentException(source.name() + " has no kernel named " + name);
            }
            throw e;
        }
    }

    /** Returns the device that it was built for. */
    public Device device() {
        return device;
    }

    /** See {@code OpenClKernel.execute}. */
    public Execution execute(Range range, Object[] values) {
        if (values.length != slots.size()) {
            throw new IllegalArgumentException(this + " takes " + slots.size() + " arguments, not " + values.length);
        }
        List<SourceArgument> arguments = new ArrayList<>(values.length);
        for (int i = 0; i < values.length; i++) {
            arguments.add(slots.get(i).accept(values[i]));
        }
        return kernel.execute(requiredGroup.isEmpty() ? range : withRequiredGroup(range), arguments);
    }

    private Range withRequiredGroup(Range range) {
        for (int dimension = 0; dimension < requiredGroup.size(); dimension++) {
            int size = requiredGroup.get(dimension);
            boolean differs = dimension < range.dimensions() && range.groupSize(dimension).orElse(size) != size;
            if (differs || range.size(dimension) % size != 0) {
                throw new IllegalArgumentException(
                        name + " requires groups of " + requiredGroup + ", which does not suit " + range);
            }
        }
        return range.withGroup(IntStream.range(0, range.dimensions()).map(requiredGroup::get).toArray());
    }

    @Override
    public String toString() {
        return slots.stream().map(slot -> slot.parameter().toString())
                .collect(Collectors.joining(", ", name + "(", ")"));
    }
}
