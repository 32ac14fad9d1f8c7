package io.merapi.internal;

import io.merapi.Device;
import io.merapi.DeviceException;
import io.merapi.Execution;
import io.merapi.Range;
import io.merapi.internal.diagnostics.Observer;
import io.merapi.internal.opencl.Inspection;
import io.merapi.internal.opencl.KeptArrays;
import io.merapi.internal.opencl.KernelFacts;
import io.merapi.internal.opencl.OpenCl;
import io.merapi.internal.opencl.Outcome;
import io.merapi.internal.opencl.Source;
import io.merapi.internal.opencl.SourceArgument;
import io.merapi.internal.opencl.Work;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A kernel of hand-written OpenCL C on one device. It holds no resources. Nothing checks its indices or the types of
 * its arguments, and no thread pool can stand in: each method throws {@link DeviceException} if the device cannot build
 * or run it.
 */
public final class SourceKernel {
    private final Device device;
    private final String name;
    private final Source source;

    /** Creates a kernel in OpenCL C 1.2. */
    public SourceKernel(Device device, String text, String name) {
        this(device, name, new Source(text, name, null));
    }

    /** Creates a kernel with build options, whose facts include its parameters. */
    public SourceKernel(Device device, String text, String name, String options) {
        this(device, name, new Source(text, name, Objects.requireNonNull(options, "options")));
    }

    private SourceKernel(Device device, String name, Source source) {
        this.device = Objects.requireNonNull(device, "device");
        this.name = name;
        this.source = source;
    }

    /** Builds the kernel now instead of at its first launch, and describes it. */
    public KernelFacts build() {
        Inspection inspection = new Inspection();
        Engine.requireOpenCl(name, device,
                openCl -> Observer.preparation(name, device, () -> OpenCl.prepare(openCl, source, inspection)));
        return inspection.facts();
    }

    /** Runs each item of the range once, and returns when the written arrays are back. */
    public Execution execute(Range range, List<SourceArgument> arguments) {
        return launch(range, arguments, null);
    }

    /** The same, with arrays that stay on the device. */
    public Execution execute(Range range, List<SourceArgument> arguments, Residence residence) {
        return launch(range, arguments, residence.kept());
    }

    private Execution launch(Range range, List<SourceArgument> arguments, KeptArrays kept) {
        long start = System.nanoTime();
        Work work = new Work(Ranges.sizes(range), Ranges.groupSizes(range), false, 1, null, null, null);
        Outcome.Ran costs = Engine.requireOpenCl(name, device, openCl -> Ranges.isEmpty(range)
                ? Outcome.Ran.NOTHING : observed(range, () -> OpenCl.launch(openCl, source, arguments, work, kept)));
        return new Report(device, Optional.empty(), System.nanoTime() - start, costs);
    }

    private Outcome observed(Range range, Supplier<Outcome> launch) {
        return Observer.isOn() ? Observer.launch(name, device, range, launch) : launch.get();
    }
}
