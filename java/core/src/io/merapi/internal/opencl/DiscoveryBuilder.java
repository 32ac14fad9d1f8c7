package io.merapi.internal.opencl;

import io.merapi.internal.diagnostics.Log;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Collects what the native library finds. */
final class DiscoveryBuilder {
    private static final OutputStream STANDARD_ERROR = new FileOutputStream(FileDescriptor.err);

    private final List<ClPlatform> platforms = new ArrayList<>();
    private final List<ClDevice> devices = new ArrayList<>();
    private final Set<String> hangs = new HashSet<>();

    DiscoveryBuilder() {
        writeToStandardError(""); // Links the native method now, which reportFreeze could not.
    }

    void addPlatform(String name, String vendor, String version) {
        platforms.add(new ClPlatform(name, vendor, version));
    }

    /** The type is an ordinal: the runtime lists the types in the order of {@link ClDevice.Type}. */
    void addDevice(int platform, int type, String name, String vendor, String version, String driverVersion,
            int computeUnits, int clockMegahertz, int maxGroupSize, int maxGroupX, int maxGroupY, int maxGroupZ,
            long globalMemoryBytes, long localMemoryBytes, long maxAllocationBytes, boolean sharesHostMemory,
            boolean hasDoubles, String unusableReason) {
        devices.add(new ClDevice(devices.size(), platforms.get(platform), ClDevice.Type.values()[type], name, vendor,
                version, driverVersion, computeUnits, clockMegahertz, maxGroupSize,
                List.of(maxGroupX, maxGroupY, maxGroupZ), globalMemoryBytes, localMemoryBytes, maxAllocationBytes,
                sharesHostMemory, hasDoubles, Optional.ofNullable(unusableReason)));
    }

    /** Another device may do the work meanwhile, so that nothing else would tell of the wait. */
    void reportHang(String what) {
        if (hangs.add(what)) {
            Log.warn("OpenCL is slow to answer: " + what
                    + ". -Dmerapi.discovery.timeout=SECONDS sets the wait, and cltest says what to do.");
        }
    }

    /** The dynamic linker is locked, so the logging system might never start, and the JVM is about to stop. */
    void reportFreeze(String what) {
        writeToStandardError(new StringBuilder("Merapi: ").append(what)
                .append(". An OpenCL driver hangs as it loads, and the JVM will hang with it. cltest finds out which.")
                .append(System.lineSeparator()).toString());
    }

    private static void writeToStandardError(String text) {
        try {
            STANDARD_ERROR.write(text.getBytes(StandardCharsets.UTF_8));
        } catch (IOException closed) {
            // There is nobody to tell.
        }
    }

    Discovery build(String problem) {
        return new Discovery(platforms, devices, Optional.ofNullable(problem));
    }
}
