package io.merapi.internal;

import io.merapi.internal.opencl.ClDevice;
import io.merapi.internal.opencl.ClPlatform;
import java.util.List;
import java.util.Optional;

/** Descriptions of devices that this machine does not have. Nothing can be launched on them. */
public final class FakeDevices {
    public static final ClPlatform PLATFORM = new ClPlatform("Acme Compute", "Acme", "OpenCL 3.0");

    private FakeDevices() {
    }

    public static ClDevice usable(int index, ClDevice.Type type, String name, boolean integrated) {
        return device(index, type, name, integrated, Optional.empty());
    }

    public static ClDevice tooOld(int index, String name) {
        return device(index, ClDevice.Type.GPU, name, false, Optional.of("it has only OpenCL 1.1"));
    }

    public static ClDevice cpu(int index, ClPlatform platform, int computeUnits) {
        return new ClDevice(index, platform, ClDevice.Type.CPU, "CPU " + index, "Acme", "OpenCL 1.2", "7.0",
                computeUnits, 900, 512, List.of(512, 512, 64), 4L << 30, 48 << 10, 1L << 30, true, true,
                Optional.empty());
    }

    private static ClDevice device(int index, ClDevice.Type type, String name, boolean integrated,
            Optional<String> unusableReason) {
        return new ClDevice(index, PLATFORM, type, name, "Acme", "OpenCL 1.2", "7.0", 8, 900, 512,
                List.of(512, 512, 64), 4L << 30, 48 << 10, 1L << 30, integrated, true, unusableReason);
    }
}
