package io.merapi.internal.opencl;

import io.merapi.internal.diagnostics.Journal;
import io.merapi.internal.diagnostics.Tracing;
import java.nio.charset.StandardCharsets;

/** A kernel in OpenCL C, as the native library takes it. */
public final class Source {
    private final byte[] text;
    private final byte[] kernelName;
    private final byte[] options;

    /** With options, even empty ones, an {@link Inspection} also gets the parameters. They may be null. */
    public Source(String text, String kernelName, String options) {
        this.text = text.getBytes(StandardCharsets.UTF_8);
        this.kernelName = kernelName.getBytes(StandardCharsets.UTF_8);
        this.options = options == null ? null : options.getBytes(StandardCharsets.UTF_8);
    }

    /** Stops short of the launch if {@code work} is null. */
    Outcome execute(ClDevice device, SourceArgument[] arguments, Work work, Loan loan, Inspection inspection) {
        return Tracing.IS_ON ? Journal.onBehalfOf(new String(kernelName, StandardCharsets.UTF_8),
                () -> call(device, arguments, work, loan, inspection))
                : call(device, arguments, work, loan, inspection);
    }

    private Outcome call(ClDevice device, SourceArgument[] arguments, Work work, Loan loan, Inspection inspection) {
        return Native.executeSource(device.index(), text, kernelName, options, arguments, work, loan, inspection);
    }
}
