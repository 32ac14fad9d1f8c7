package com.aparapi.internal.kernel;

import com.aparapi.IProfileReportObserver;
import com.aparapi.Kernel;
import com.aparapi.ProfileReport;
import com.aparapi.device.Device;
import java.lang.ref.WeakReference;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The times of one kernel class on each device, in milliseconds. Thread-safe. */
public class KernelProfile {
    public static final double MILLION = 1_000_000;

    private final Class<? extends Kernel> kernelClass;
    private final Map<Device, KernelDeviceProfile> byDevice = new LinkedHashMap<>();
    private volatile KernelDeviceProfile lastDevice;
    private volatile ProfileReport lastReport;
    private volatile IProfileReportObserver observer;

    public KernelProfile(Class<? extends Kernel> kernelClass) {
        this.kernelClass = kernelClass;
    }

    public double getLastExecutionTime() {
        return lastReport == null ? Double.NaN : lastReport.getExecutionTime();
    }

    public double getLastConversionTime() {
        return lastReport == null ? Double.NaN : lastReport.getConversionTime();
    }

    public double getAccumulatedTotalTime() {
        return getDeviceProfiles().stream().mapToDouble(KernelDeviceProfile::getCumulativeElapsedTimeAllGlobal).sum();
    }

    public KernelDeviceProfile getLastDeviceProfile() {
        return lastDevice;
    }

    public synchronized Collection<Device> getDevices() {
        return List.copyOf(byDevice.keySet());
    }

    public synchronized Collection<KernelDeviceProfile> getDeviceProfiles() {
        return List.copyOf(byDevice.values());
    }

    /** Returns null if the class has not run on the device. */
    public synchronized KernelDeviceProfile getDeviceProfile(Device device) {
        return byDevice.get(device);
    }

    public void setReportObserver(IProfileReportObserver value) {
        observer = value;
    }

    public IProfileReportObserver getReportObserver() {
        return observer;
    }

    KernelDeviceProfile on(Device device) {
        KernelDeviceProfile last = lastDevice;
        return last != null && last.isFor(device) ? last : findOrAdd(device);
    }

    private synchronized KernelDeviceProfile findOrAdd(Device device) {
        return byDevice.computeIfAbsent(device, key -> new KernelDeviceProfile(this, kernelClass, key));
    }

    void publish(KernelDeviceProfile source, ProfileReport report) {
        lastDevice = source;
        lastReport = report;
        IProfileReportObserver current = observer;
        if (current != null) {
            current.receiveReport(kernelClass, report.getDevice(), new WeakReference<>(report));
        }
    }
}
