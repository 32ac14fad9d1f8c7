package com.aparapi.internal.kernel;

import com.aparapi.Config;
import com.aparapi.Kernel;
import com.aparapi.device.Device;
import com.aparapi.device.JavaDevice;
import com.aparapi.device.OpenCLDevice;
import com.aparapi.internal.opencl.EngineDevices;
import java.lang.reflect.Constructor;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/** Decides which devices kernels try, and keeps their profiles. Subclass it to change the order. */
public class KernelManager {
    private static final Comparator<OpenCLDevice> LARGEST_FIRST =
            Comparator.comparingInt(OpenCLDevice::getMaxComputeUnits).reversed();
    private static final AtomicInteger CHANGES = new AtomicInteger();
    private static final ClassValue<Kernel> SHARED = new ClassValue<>() {
        @Override
        protected Kernel computeValue(Class<?> type) {
            try {
                Constructor<?> constructor = type.getDeclaredConstructor();
                constructor.trySetAccessible();
                return (Kernel) constructor.newInstance();
            } catch (ReflectiveOperationException e) {
                throw new IllegalArgumentException(type.getName() + " cannot be created without arguments", e);
            }
        }
    };
    private static volatile KernelManager instance = new KernelManager();

    private final Set<Class<?>> seen = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
    private final ClassValue<Records> records = new ClassValue<>() {
        @Override
        protected Records computeValue(Class<?> type) {
            seen.add(type);
            Class<? extends Kernel> kernelClass = type.asSubclass(Kernel.class);
            return new Records(new KernelPreferences(KernelManager.this, kernelClass), new KernelProfile(kernelClass));
        }
    };
    private volatile KernelPreferences defaults;

    static {
        if (Config.dumpProfilesOnExit) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                StringBuilder text = new StringBuilder();
                instance().reportProfilingSummary(text);
                System.out.println(text);
            }));
        }
    }

    private record Records(KernelPreferences preferences, KernelProfile profile) {
    }

    /** The selectors behind those of {@link Device}. Each returns null if there is no such device. */
    public static class DeprecatedMethods {
        public static Device firstDevice(Device.TYPE type) {
            return OpenCLDevice.listDevices(type).stream().findFirst().orElse(null);
        }

        public static Device bestGPU() {
            return instance().devicesOf(Device.TYPE.GPU).stream().findFirst().orElse(null);
        }

        public static Device bestACC() {
            return instance().devicesOf(Device.TYPE.ACC).stream().findFirst().orElse(null);
        }
    }

    @SuppressWarnings("this-escape") // Subclasses expect this call.
    protected KernelManager() {
        setup();
    }

    /** Creates the default preferences. They look for devices only when they are first read. */
    protected void setup() {
        defaults = createDefaultPreferences();
    }

    public static KernelManager instance() {
        return instance;
    }

    public static void setKernelManager(KernelManager manager) {
        instance = Objects.requireNonNull(manager, "manager");
        CHANGES.incrementAndGet();
    }

    /** Returns the one instance of the class that its constructor without parameters made. */
    public static <T extends Kernel> T sharedKernelInstance(Class<T> kernelClass) {
        return kernelClass.cast(SHARED.get(kernelClass));
    }

    /** Returns a number that differs after any change of preferences. */
    static int changes() {
        return CHANGES.get();
    }

    public Device bestDevice() {
        return Objects.requireNonNullElse(getDefaultPreferences().getPreferredDevice(null), JavaDevice.THREAD_POOL);
    }

    public KernelPreferences getPreferences(Kernel kernel) {
        return records.get(kernel.getClass()).preferences();
    }

    public KernelProfile getProfile(Class<? extends Kernel> kernelClass) {
        return records.get(kernelClass).profile();
    }

    /** Sets the devices for all kernels of this kernel's class. */
    public void setPreferredDevices(Kernel kernel, LinkedHashSet<Device> devices) {
        getPreferences(kernel).choose(devices);
        CHANGES.incrementAndGet();
    }

    public KernelPreferences getDefaultPreferences() {
        if (defaults == null) {
            synchronized (this) {
                defaults = defaults == null ? createDefaultPreferences() : defaults;
            }
        }
        return defaults;
    }

    public void setDefaultPreferredDevices(LinkedHashSet<Device> devices) {
        getDefaultPreferences().choose(devices);
        CHANGES.incrementAndGet();
    }

    protected KernelPreferences createDefaultPreferences() {
        return new KernelPreferences(this, null);
    }

    /** Lists the devices of the preferred types. A device that {@code -Dmerapi.device} names replaces all of OpenCL. */
    protected LinkedHashSet<Device> createDefaultPreferredDevices() {
        LinkedHashSet<Device> devices = new LinkedHashSet<>();
        Optional<Device> named = wantsOpenCl() ? EngineDevices.named() : Optional.empty();
        named.filter(device -> device.getType() != Device.TYPE.JTP).ifPresent(devices::add);
        for (Device.TYPE type : getPreferredDeviceTypes()) {
            if (named.isEmpty() || !isOpenCl(type)) {
                devices.addAll(devicesOf(type));
            }
        }
        return devices;
    }

    protected List<Device.TYPE> getPreferredDeviceTypes() {
        return List.of(Device.TYPE.ACC, Device.TYPE.GPU, Device.TYPE.CPU, Device.TYPE.ALT, Device.TYPE.JTP);
    }

    protected Comparator<OpenCLDevice> getDefaultAcceleratorComparator() {
        return LARGEST_FIRST;
    }

    /** Puts discrete GPUs first, and among equals those with more compute units. */
    protected Comparator<OpenCLDevice> getDefaultGPUComparator() {
        return Comparator.comparing(OpenCLDevice::isSharedMemory).thenComparing(LARGEST_FIRST);
    }

    /** Returns whether the first device has more compute units. */
    protected static boolean selectLhs(OpenCLDevice first, OpenCLDevice second) {
        return LARGEST_FIRST.compare(first, second) < 0;
    }

    /** Returns whether the first device allows larger groups, or the same and has more memory. */
    protected static boolean selectLhsIfCUDA(OpenCLDevice first, OpenCLDevice second) {
        return Comparator.comparingInt(OpenCLDevice::getMaxWorkGroupSize)
                .thenComparingLong(OpenCLDevice::getGlobalMemSize).compare(first, second) > 0;
    }

    public void reportDeviceUsage(StringBuilder text, boolean withProfiles) {
        text.append("Device Usage by Kernel Subclass")
                .append(withProfiles ? " (showing mean elapsed times in milliseconds)" : "").append("\n\n");
        for (Records kernel : allRecords()) {
            KernelPreferences preferences = kernel.preferences();
            text.append(preferences.getKernelClass().getName()).append(":\n\tusing ")
                    .append(describe(List.copyOf(kernel.profile().getDevices())));
            if (!preferences.getFailedDevices().isEmpty()) {
                text.append(", failed devices = ").append(describe(preferences.getFailedDevices()));
            }
            text.append('\n').append(withProfiles ? table(kernel.profile()) : "").append('\n');
        }
    }

    public void reportProfilingSummary(StringBuilder text) {
        text.append("Profiles by Kernel Subclass (mean elapsed times in milliseconds)\n\n");
        allRecords().forEach(kernel -> text.append(kernel.preferences().getKernelClass().getName()).append(":\n")
                .append(table(kernel.profile())).append('\n'));
    }

    boolean wantsOpenCl() {
        return getPreferredDeviceTypes().stream().anyMatch(KernelManager::isOpenCl);
    }

    private static boolean isOpenCl(Device.TYPE type) {
        return type == Device.TYPE.ACC || type == Device.TYPE.GPU || type == Device.TYPE.CPU;
    }

    private List<? extends Device> devicesOf(Device.TYPE type) {
        return switch (type) {
            case JTP -> List.of(JavaDevice.THREAD_POOL);
            case SEQ -> List.of(JavaDevice.SEQUENTIAL);
            case ALT -> List.of(JavaDevice.ALTERNATIVE_ALGORITHM);
            case GPU -> OpenCLDevice.listDevices(type).stream().sorted(getDefaultGPUComparator()).toList();
            case ACC -> OpenCLDevice.listDevices(type).stream().sorted(getDefaultAcceleratorComparator()).toList();
            default -> OpenCLDevice.listDevices(type);
        };
    }

    private List<Records> allRecords() {
        return List.copyOf(seen).stream().sorted(Comparator.comparing(Class::getName)).map(records::get)
                .filter(kernel -> kernel.profile().getLastDeviceProfile() != null).toList();
    }

    private static String describe(List<Device> devices) {
        return devices.stream().map(Device::getShortDescription).collect(Collectors.joining(" | "));
    }

    private static String table(KernelProfile profile) {
        return profile.getDeviceProfiles().stream().map(KernelDeviceProfile::getAverageAsTableRow)
                .collect(Collectors.joining("\n", KernelDeviceProfile.getTableHeader() + "\n", "\n"));
    }
}
