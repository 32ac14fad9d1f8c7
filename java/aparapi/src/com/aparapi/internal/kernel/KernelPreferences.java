package com.aparapi.internal.kernel;

import com.aparapi.Kernel;
import com.aparapi.device.Device;
import com.aparapi.device.OpenCLDevice;
import com.aparapi.internal.opencl.EngineDevices;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;

/** The devices that a kernel class tries, in order. With a null class, these are the manager's defaults. */
public class KernelPreferences {
    private final KernelManager manager;
    private final Class<? extends Kernel> kernelClass;
    private final Set<Device> failed = new CopyOnWriteArraySet<>();
    /** What the program set, if it did. */
    private volatile List<Device> chosen;
    private volatile List<Device> discovered;

    public KernelPreferences(KernelManager manager, Class<? extends Kernel> kernelClass) {
        this.manager = manager;
        this.kernelClass = kernelClass;
    }

    public Class<? extends Kernel> getKernelClass() {
        return kernelClass;
    }

    /** Returns the devices that the kernel allows, or all of them for null. */
    public List<Device> getPreferredDevices(Kernel kernel) {
        List<Device> allowed = new ArrayList<>();
        for (Device device : devices()) {
            if (kernel == null || kernel.isAllowDevice(device)) {
                allowed.add(device);
            }
        }
        return allowed;
    }

    /** Returns the first device that can take the kernel and did not decline its class last time, or null. */
    public Device getPreferredDevice(Kernel kernel) {
        return devices().stream().filter(device -> suits(kernel, device) && !failed.contains(device))
                .findFirst().orElse(null);
    }

    public boolean isDeviceAmongPreferredDevices(Device device) {
        return device != null && devices().contains(device);
    }

    /** Returns the devices that declined their last launch. They are tried again, since other data may suit them. */
    public List<Device> getFailedDevices() {
        return new ArrayList<>(failed);
    }

    static boolean suits(Kernel kernel, Device device) {
        if (device.getType() == Device.TYPE.ALT && (kernel == null || !kernel.hasFallbackAlgorithm())) {
            return false;
        }
        return kernel == null || kernel.isAllowDevice(device);
    }

    void choose(Collection<Device> devices) {
        chosen = devices.stream().map(device -> device == null ? manager.bestDevice() : device).distinct().toList();
    }

    void recordAttempt(Device device, boolean declined) {
        if (declined) {
            failed.add(device);
        } else {
            failed.remove(device);
        }
    }

    /** Returns why these are only Java devices, unless that is what the program asked for. */
    Optional<String> missingOpenCl() {
        if (chosen != null || includesOpenCl()) {
            return Optional.empty();
        }
        if (kernelClass != null) {
            return manager.getDefaultPreferences().missingOpenCl();
        }
        return manager.wantsOpenCl() ? EngineDevices.whyNone() : Optional.empty();
    }

    private boolean includesOpenCl() {
        for (Device device : devices()) {
            if (device instanceof OpenCLDevice) {
                return true;
            }
        }
        return false;
    }

    private List<Device> devices() {
        if (chosen != null) {
            return chosen;
        }
        if (kernelClass != null) {
            return manager.getDefaultPreferences().devices();
        }
        if (discovered == null) {
            discovered = List.copyOf(manager.createDefaultPreferredDevices());
        }
        return discovered;
    }
}
