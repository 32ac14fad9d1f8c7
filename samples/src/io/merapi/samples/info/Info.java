package io.merapi.samples.info;

import io.merapi.Device;
import io.merapi.internal.JavaDevice;
import io.merapi.internal.OpenClDevice;
import io.merapi.internal.opencl.ClDevice;
import io.merapi.internal.opencl.ClPlatform;
import io.merapi.internal.opencl.Discovery;
import io.merapi.internal.opencl.DiscoverySettings;
import io.merapi.internal.opencl.OpenCl;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;

/** Lists the OpenCL platforms and devices, and the ones that Merapi chooses. This is what the jar runs. */
public final class Info {
    private static final long KIB = 1024;
    private static final long MIB = KIB * KIB;

    private Info() {
    }

    public static void main(String[] arguments) {
        if (arguments.length > 0) {
            System.err.println("usage: java [-Dmerapi.device=DEVICE] -jar merapi.jar");
            System.exit(2);
        }
        System.out.println("Merapi " + Objects.toString(Info.class.getPackage().getImplementationVersion(), "module")
                + " on Java " + Runtime.version() + ", " + System.getProperty("os.name") + " "
                + System.getProperty("os.arch") + "\n");
        try {
            Optional<Device> gpu = Device.firstGPU();
            System.out.println(describe(OpenCl.discover()));
            if (gpu.isEmpty()) {
                System.out.println(explainNoGpu());
            }
            System.out.println("firstGPU: " + gpu.map(Info::label).orElse("none"));
            System.out.println("firstCPU: " + Device.firstCPU().map(Info::label).orElse("none"));
            System.out.println("best:     " + label(Device.best()));
        } catch (IllegalArgumentException badProperty) {
            System.err.println("info: " + badProperty.getMessage());
            System.exit(2);
        }
    }

    private static String explainNoGpu() {
        return DiscoverySettings.libraryProperty()
                .map(library -> "No GPU was found in " + library + ", to which -Dmerapi.opencl.library limits Merapi.")
                .orElse("No GPU was found.") + " For the full diagnosis, run cltest.\n" + OpenCl.diagnose();
    }

    static String describe(Discovery found) {
        StringBuilder text = new StringBuilder();
        for (ClPlatform platform : found.platforms().stream().distinct().toList()) {
            text.append("Platform " + platform.name() + " (" + platform.vendor() + "), " + platform.version() + "\n");
            List<ClDevice> devices = found.devices().stream().filter(one -> one.platform().equals(platform)).toList();
            if (devices.isEmpty()) {
                text.append("  no devices\n");
            }
            devices.forEach(device -> text.append(describe(device)));
        }
        found.problem().ifPresent(problem -> text.append("No usable OpenCL device: " + problem + "\n"));
        return text.toString();
    }

    private static String describe(ClDevice device) {
        return String.format(Locale.ROOT, """
                  %s
                      %s, %s, driver %s
                      %d compute units at %d MHz, groups of up to %d, %s
                      %d MiB of %s memory, %d MiB per buffer, %d KiB local
                """, label(new OpenClDevice(device)), device.vendor(), device.version(), device.driverVersion(),
                device.computeUnits(), device.clockMegahertz(), device.maxGroupSize(),
                device.hasDoubles() ? "doubles" : "no doubles", device.globalMemoryBytes() / MIB,
                device.sharesHostMemory() ? "host" : "its own", device.maxAllocationBytes() / MIB,
                device.localMemoryBytes() / KIB)
                + device.unusableReason().map(reason -> "      not used: " + reason + "\n").orElse("");
    }

    private static String label(Device device) {
        if (device instanceof OpenClDevice openCl) {
            return "[" + openCl.facts().index() + "] " + device;
        }
        return device + " (" + device.computeUnits() + (device.computeUnits() == 1 ? " thread)" : " threads)")
                + ((JavaDevice) device).standInReason().map(reason -> ", because " + reason).orElse("");
    }
}
