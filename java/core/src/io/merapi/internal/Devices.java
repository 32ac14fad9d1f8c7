package io.merapi.internal;

import io.merapi.Device;
import io.merapi.internal.opencl.Discovery;
import io.merapi.internal.opencl.OpenCl;
import io.merapi.internal.opencl.TransferSettings;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** The OpenCL devices that were found, and how one of them is chosen. */
public final class Devices {
    private static final String PROPERTY = "merapi.device";
    /** A longer number, such as 4090, is part of a name. */
    private static final String INDEX = "[0-9]{1,2}";
    /** The same order as in discovery.c, so that cltest names the device that a JVM chooses. */
    static final Comparator<OpenClDevice> PREFERENCE = Comparator.comparingInt(Devices::rank)
            .thenComparing(device -> "Oclgrind".equals(device.facts().platform().name()))
            .thenComparing(device -> device.facts().isRemote())
            .thenComparingLong(device -> -(long) device.facts().computeUnits() * device.facts().clockMegahertz())
            .thenComparingInt(device -> device.facts().index());

    private final List<OpenClDevice> devices;
    private final List<Device> all;
    private final Optional<String> problem;
    private final Map<String, Device> chosen = new ConcurrentHashMap<>();

    Devices(Discovery discovery) {
        devices = discovery.devices().stream().map(OpenClDevice::new).toList();
        all = List.copyOf(devices);
        problem = discovery.problem();
    }

    /** Returns this process's devices, looking for them if that has not been done. */
    public static Devices found() {
        TransferSettings.current(); // thrown from the holder's initializer, a bad value would become an Error
        return Found.DEVICES;
    }

    /** Implements {@link Device#best()}. Asking for a Java device loads no native code. */
    public static Device best() {
        Device assigned = ThreadDevice.current();
        if (assigned != null) {
            return assigned;
        }
        String wanted = System.getProperty(PROPERTY, "").strip();
        return switch (lowerCase(wanted)) {
            case "threads" -> JavaDevice.THREAD_POOL;
            case "sequential" -> JavaDevice.SEQUENTIAL;
            default -> found().chosen.computeIfAbsent(wanted, found()::choose);
        };
    }

    /** Returns the devices in the order of their indices. */
    public List<Device> all() {
        return all;
    }

    /** Returns the preferred usable device of a type. */
    public Optional<Device> first(Device.Type type) {
        return preferred(device -> device.type() == type);
    }

    /** Returns the OpenCL device that a value of the property means, or the thread pool standing in for it. */
    Device choose(String wanted) {
        if (wanted.isEmpty()) {
            return preferred(device -> true).orElseGet(() -> JavaDevice.standIn(problem.orElseThrow()));
        }
        String key = lowerCase(wanted);
        if (key.equals("gpu") || key.equals("cpu")) {
            Device.Type type = key.equals("gpu") ? Device.Type.GPU : Device.Type.CPU;
            return first(type).orElseGet(() -> JavaDevice.standIn(setting(wanted) + ", but "
                    + problem.orElse("no OpenCL " + type + " is usable")));
        }
        Predicate<OpenClDevice> matches = matcher(key);
        OpenClDevice match = devices.stream().filter(matches).findFirst().orElseThrow(
                () -> new IllegalArgumentException(setting(wanted) + " matches no device; " + choices()));
        return preferred(matches).orElseGet(() -> JavaDevice.standIn(setting(wanted) + ", but " + match.name()
                + " is not usable: " + match.unusableReason().orElseThrow()));
    }

    private Predicate<OpenClDevice> matcher(String key) {
        if (key.matches(INDEX)) {
            return device -> device.facts().index() == Integer.parseInt(key);
        }
        Predicate<OpenClDevice> byName = device -> lowerCase(device.name()).contains(key);
        return devices.stream().anyMatch(byName)
                ? byName : device -> lowerCase(device.facts().platform().name()).contains(key);
    }

    private Optional<Device> preferred(Predicate<OpenClDevice> filter) {
        return devices.stream()
                .filter(device -> device.unusableReason().isEmpty() && filter.test(device))
                .min(PREFERENCE)
                .map(Device.class::cast);
    }

    private static int rank(OpenClDevice device) {
        return switch (device.facts().type()) {
            case GPU -> device.facts().sharesHostMemory() ? 1 : 0;
            case ACCELERATOR -> 2;
            case CPU -> 3;
            case OTHER -> 4;
        };
    }

    private String choices() {
        StringBuilder text = new StringBuilder("the choices are gpu, cpu, threads, sequential");
        String separator = ", or an index or part of a name: ";
        for (OpenClDevice device : devices) {
            text.append(separator).append(device.facts().index()).append(" = ").append(device);
            device.unusableReason().ifPresent(reason -> text.append(" [not usable: ").append(reason).append(']'));
            separator = ", ";
        }
        problem.ifPresent(reason -> text.append(" (").append(reason).append(')'));
        return text.toString();
    }

    private static String setting(String value) {
        return "-D" + PROPERTY + "=" + value;
    }

    private static String lowerCase(String text) {
        return text.toLowerCase(Locale.ROOT);
    }

    private static final class Found {
        static final Devices DEVICES = new Devices(OpenCl.discover());
    }
}
