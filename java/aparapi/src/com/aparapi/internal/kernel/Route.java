package com.aparapi.internal.kernel;

import com.aparapi.Kernel;
import com.aparapi.Kernel.EXECUTION_MODE;
import com.aparapi.device.Device;
import com.aparapi.device.JavaDevice;
import com.aparapi.device.OpenCLDevice;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The devices to try for one launch, in order. In full, it ends with one that runs Java and cannot decline. */
final class Route {
    private final Kernel kernel;
    private final List<Stop> stops;
    private final int limit;
    private String missing;

    /** A device, and what {@code getExecutionMode} says once it has run the kernel. */
    record Stop(Device device, EXECUTION_MODE mode) {
    }

    private Route(Kernel kernel, List<Stop> before, List<EXECUTION_MODE> modes, Device requested, int limit) {
        this.kernel = kernel;
        this.limit = limit;
        stops = new ArrayList<>(before);
        for (int i = 0; i < modes.size() && !isComplete(); i++) {
            EXECUTION_MODE mode = modes.get(i);
            switch (mode) {
                case JTP -> stops.add(new Stop(JavaDevice.THREAD_POOL, mode));
                case SEQ -> stops.add(new Stop(JavaDevice.SEQUENTIAL, mode));
                case GPU, CPU, ACC -> addOfType(mode, requested);
                default -> addPreferred(mode, requested);
            }
        }
        if (!isComplete()) {
            stops.add(new Stop(JavaDevice.THREAD_POOL, EXECUTION_MODE.JTP));
        }
    }

    /** Has only the first stop, which is all that most launches need. The range's device may be null. */
    static Route start(Kernel kernel, List<EXECUTION_MODE> modes, Device requested) {
        return new Route(kernel, List.of(), modes, requested, 1);
    }

    /** Returns the full route that begins with this one. */
    Route continued(List<EXECUTION_MODE> modes, Device requested) {
        return new Route(kernel, stops, modes, requested, Integer.MAX_VALUE);
    }

    List<Stop> stops() {
        return stops;
    }

    /** Returns why an OpenCL device that was wanted is not among the stops. */
    Optional<String> missing() {
        return Optional.ofNullable(missing);
    }

    private void addOfType(EXECUTION_MODE mode, Device requested) {
        if (requested instanceof OpenCLDevice && requested.getType() != Device.TYPE.UNKNOWN && allows(requested)) {
            add(requested, EXECUTION_MODE.valueOf(requested.getType().name()));
            return;
        }
        Device.TYPE type = Device.TYPE.valueOf(mode.name());
        for (Device device : preferences().getPreferredDevices(kernel)) {
            if (device.getType() == type) {
                add(device, mode);
            }
        }
        if (isComplete()) {
            return;
        }
        List<OpenCLDevice> present = OpenCLDevice.listDevices(type);
        present.forEach(device -> add(device, mode));
        if (present.isEmpty()) {
            missing = "the execution mode is " + type + ", but no OpenCL device of that type is usable";
        }
    }

    private void addPreferred(EXECUTION_MODE mode, Device requested) {
        if (requested != null) {
            add(requested, mode);
        }
        if (!isComplete()) {
            KernelPreferences preferences = preferences();
            preferences.getPreferredDevices(kernel).forEach(device -> add(device, mode));
            missing = preferences.missingOpenCl().orElse(missing);
        }
        if (!isComplete()) {
            stops.add(new Stop(JavaDevice.THREAD_POOL, mode));
        }
    }

    private void add(Device device, EXECUTION_MODE mode) {
        if (!isComplete() && !contains(device) && allows(device)) {
            stops.add(new Stop(device, mode));
        }
    }

    private boolean contains(Device device) {
        for (Stop stop : stops) {
            if (stop.device().equals(device)) {
                return true;
            }
        }
        return false;
    }

    private boolean allows(Device device) {
        return KernelPreferences.suits(kernel, device);
    }

    private boolean isComplete() {
        return stops.size() == limit
                || !stops.isEmpty() && !(stops.get(stops.size() - 1).device() instanceof OpenCLDevice);
    }

    private KernelPreferences preferences() {
        return KernelManager.instance().getPreferences(kernel);
    }
}
