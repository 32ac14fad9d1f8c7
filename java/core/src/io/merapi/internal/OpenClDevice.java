package io.merapi.internal;

import io.merapi.Device;
import io.merapi.internal.opencl.ClDevice;
import java.util.Optional;

/** An OpenCL device as the API shows it. */
public record OpenClDevice(ClDevice facts) implements Device {
    /** Returns a group's lead, and nothing for a device whose launches all run on Java threads. */
    public static Optional<ClDevice> usable(Device device) {
        if (device instanceof DeviceGroup group) {
            return Optional.of(group.lead());
        }
        return device instanceof OpenClDevice openCl && openCl.unusableReason().isEmpty()
                ? Optional.of(openCl.facts) : Optional.empty();
    }

    @Override
    public boolean isOpenCl() {
        return true;
    }

    @Override
    public String name() {
        return facts.name();
    }

    @Override
    public Type type() {
        return switch (facts.type()) {
            case GPU -> Type.GPU;
            case ACCELERATOR -> Type.ACCELERATOR;
            case CPU -> Type.CPU;
            case OTHER -> Type.OTHER;
        };
    }

    @Override
    public String vendor() {
        return facts.vendor();
    }

    @Override
    public int computeUnits() {
        return facts.computeUnits();
    }

    @Override
    public long memoryBytes() {
        return facts.globalMemoryBytes();
    }

    @Override
    public long localMemoryBytes() {
        return facts.localMemoryBytes();
    }

    @Override
    public int maxGroupSize() {
        return facts.maxGroupSize();
    }

    @Override
    public boolean hasDoubles() {
        return facts.hasDoubles();
    }

    @Override
    public Optional<String> unusableReason() {
        return facts.unusableReason();
    }

    @Override
    public String toString() {
        return name() + " (" + (facts.isRemote() ? "remote " : "") + type() + ")";
    }

    /** Written out, since JDK 17 keeps the loader of a record whose generated one has run. */
    @Override
    public boolean equals(Object other) {
        return other instanceof OpenClDevice that && facts.equals(that.facts);
    }

    @Override
    public int hashCode() {
        return facts.hashCode();
    }
}
