package com.aparapi.internal.kernel;

import com.aparapi.Kernel;
import com.aparapi.ProfileReport;
import com.aparapi.device.Device;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.IntToDoubleFunction;

/** The times of one kernel class on one device, in milliseconds, for each thread and for all. Thread-safe. */
public class KernelDeviceProfile {
    private static final int STAGES = ProfilingEvent.values().length;

    private final KernelProfile parent;
    private final Class<? extends Kernel> kernelClass;
    private final Device device;
    /** Not a ThreadLocal, whose values would keep the kernel's class loader alive. */
    private final Map<Thread, Tally> byThread = new WeakHashMap<>();
    private final Tally overall = new Tally();

    private static final class Tally {
        final long[] events = new long[STAGES];
        final double[] sums = new double[STAGES];
        long count;
        ProfileReport last;

        void add(ProfileReport report) {
            last = report;
            count++;
            for (int stage = 1; stage < STAGES; stage++) {
                sums[stage] += report.getElapsedTime(stage);
            }
        }

        double elapsed(int from, int to) {
            return last == null ? Double.NaN : last.getElapsedTime(from, to);
        }
    }

    public KernelDeviceProfile(KernelProfile parent, Class<? extends Kernel> kernelClass, Device device) {
        this.parent = parent;
        this.kernelClass = kernelClass;
        this.device = device;
    }

    /** Ends a stage now. Stages that are skipped take no time, and {@code EXECUTED} completes a report. */
    public void onEvent(ProfilingEvent event) {
        long[] events = currentThread().events;
        Arrays.fill(events, event.ordinal(), STAGES, System.nanoTime());
        if (event == ProfilingEvent.EXECUTED) {
            add(events);
        }
    }

    /** Adds an execution by the calling thread, given the time at which each stage ended. */
    @SuppressWarnings("deprecation") // Java 17 has no other way to a thread's id.
    void add(long[] stageEnds) {
        ProfileReport report = new ProfileReport(Thread.currentThread().getId(), kernelClass, device);
        synchronized (this) {
            Tally own = currentThread();
            report.setProfileReport(own.count + 1, stageEnds);
            own.add(report);
            overall.add(report);
        }
        parent.publish(this, report);
    }

    boolean isFor(Device other) {
        return other.equals(device);
    }

    private synchronized Tally currentThread() {
        return byThread.computeIfAbsent(Thread.currentThread(), thread -> new Tally());
    }

    public synchronized WeakReference<ProfileReport> getReportCurrentThread() {
        return weakly(currentThread().last);
    }

    public synchronized WeakReference<ProfileReport> getReportLastThread() {
        return weakly(overall.last);
    }

    private static WeakReference<ProfileReport> weakly(ProfileReport report) {
        return report == null ? null : new WeakReference<>(report);
    }

    public double getElapsedTimeCurrentThread(int stage) {
        return getElapsedTimeCurrentThread(Math.max(stage - 1, 0), stage);
    }

    public synchronized double getElapsedTimeCurrentThread(int from, int to) {
        return currentThread().elapsed(from, to);
    }

    public double getElapsedTimeLastThread(int stage) {
        return getElapsedTimeLastThread(Math.max(stage - 1, 0), stage);
    }

    public synchronized double getElapsedTimeLastThread(int from, int to) {
        return overall.elapsed(from, to);
    }

    public synchronized double getCumulativeElapsedTimeCurrrentThread(ProfilingEvent stage) {
        return currentThread().sums[stage.ordinal()];
    }

    public synchronized double getCumulativeElapsedTimeAllCurrentThread() {
        return Arrays.stream(currentThread().sums).sum();
    }

    public synchronized double getCumulativeElapsedTimeGlobal(ProfilingEvent stage) {
        return overall.sums[stage.ordinal()];
    }

    public synchronized double getCumulativeElapsedTimeAllGlobal() {
        return Arrays.stream(overall.sums).sum();
    }

    public static String getTableHeader() {
        StringBuilder text = new StringBuilder(String.format("%-28s%8s", "Device", "Count"));
        Arrays.stream(ProfilingEvent.values()).skip(1).forEach(stage -> text.append(String.format("%19s", stage)));
        return text.append(String.format("%12s", "Total")).toString();
    }

    public synchronized String getLastAsTableRow() {
        return row(1, this::getElapsedTimeLastThread);
    }

    public synchronized String getCumulativeAsTableRow() {
        return row(overall.count, stage -> overall.sums[stage]);
    }

    public synchronized String getAverageAsTableRow() {
        return row(overall.count, stage -> overall.sums[stage] / overall.count);
    }

    private String row(long count, IntToDoubleFunction millis) {
        StringBuilder text = new StringBuilder(String.format("%-28s%8d", device.getShortDescription(), count));
        double total = 0;
        for (int stage = 1; stage < STAGES; stage++) {
            total += millis.applyAsDouble(stage);
            text.append(String.format(Locale.ROOT, "%19.3f", millis.applyAsDouble(stage)));
        }
        return text.append(String.format(Locale.ROOT, "%12.3f", total)).toString();
    }

    @Override
    public String toString() {
        return "KernelDeviceProfile{" + kernelClass.getName() + ", " + device.getShortDescription() + "}";
    }
}
