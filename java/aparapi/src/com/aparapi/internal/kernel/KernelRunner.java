package com.aparapi.internal.kernel;

import com.aparapi.Config;
import com.aparapi.Kernel;
import com.aparapi.Kernel.EXECUTION_MODE;
import com.aparapi.ProfileInfo;
import com.aparapi.Range;
import com.aparapi.device.Device;
import com.aparapi.device.OpenCLDevice;
import com.aparapi.exception.AparapiKernelFailedException;
import com.aparapi.internal.opencl.EngineDevices;
import io.merapi.DeviceException;
import io.merapi.internal.Engine;
import io.merapi.internal.Entry;
import io.merapi.internal.Job;
import io.merapi.internal.Passes;
import io.merapi.internal.Residence;
import io.merapi.internal.opencl.KernelFacts;
import io.merapi.internal.opencl.Outcome;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Launches one kernel on the engine, and holds its state between launches. Programs use only the constants. */
public class KernelRunner {
    public static final int PASS_ID_PREPARING_EXECUTION = -2;
    public static final int PASS_ID_COMPLETED_EXECUTION = -1;
    public static final int CANCEL_STATUS_FALSE = 0;
    public static final int CANCEL_STATUS_TRUE = 1;
    /** Has no effect. */
    public static boolean BINARY_CACHING_DISABLED;

    private final Kernel kernel;
    private final UnaryOperator<Kernel> copier;
    private final ExecutionModes modes;
    /** No device takes a lock, so this sends a kernel that watches or cancels its own passes to threads. */
    private final Object progressLock = new Object();
    /** Null unless the kernel is in explicit mode. */
    private volatile Residence residence;
    private volatile boolean autoCleanUpArrays;
    private volatile Passes passes;
    /** Null between launches. */
    private volatile Range range;
    private volatile Target last;
    private volatile List<ProfileInfo> steps;

    /** Where a launch went, and under which preferences. */
    private record Target(Entry entry, Device device, EXECUTION_MODE mode, int changes) {
    }

    /** The copier makes a worker thread's copy of the kernel. */
    public KernelRunner(Kernel kernel, UnaryOperator<Kernel> copier) {
        this(kernel, copier, new ExecutionModes());
    }

    private KernelRunner(Kernel kernel, UnaryOperator<Kernel> copier, ExecutionModes modes) {
        this.kernel = kernel;
        this.copier = copier;
        this.modes = modes;
    }

    /** Returns a runner with the same settings for a clone. */
    public KernelRunner copyFor(Kernel clone) {
        KernelRunner copy = new KernelRunner(clone, copier, new ExecutionModes(modes));
        copy.setExplicit(isExplicit());
        copy.autoCleanUpArrays = autoCleanUpArrays;
        return copy;
    }

    /** False for a worker's copy, which shares this runner but whose finalizer must not free what it holds. */
    public boolean isOwnedBy(Kernel candidate) {
        return candidate == kernel;
    }

    public ExecutionModes modes() {
        return modes;
    }

    public Range range() {
        return range;
    }

    /** Returns the device that a launch would try first. */
    public Device preferredDevice() {
        return Route.start(kernel, modes.all(), null).stops().get(0).device();
    }

    public Device targetDevice() {
        Target target = last;
        boolean current = target != null && target.mode() == modes.current()
                && target.changes() == KernelManager.changes();
        return current ? target.device() : preferredDevice();
    }

    /** Offers the launch to each device of its route until one takes it. */
    public Kernel execute(String method, Range items, int passCount) {
        long start = System.nanoTime();
        List<EXECUTION_MODE> tried = modes.all();
        Route route = Route.start(kernel, tried, items.getDevice());
        Entry entry = Entries.named(kernel, method, copier);
        passes = new Passes(Math.max(passCount, 0));
        range = items;
        try {
            io.merapi.Device left = io.merapi.Device.threadPool();
            Optional<String> reason = route.missing();
            for (int next = 0; next < route.stops().size(); next++) {
                Route.Stop stop = route.stops().get(next);
                if (!(stop.device() instanceof OpenCLDevice) && reason.isPresent()) {
                    Engine.allowFallback(entry, left, reason.get());
                }
                Optional<io.merapi.Device> device = EngineDevices.of(stop.device());
                Outcome outcome = device.isPresent() ? attempt(method, entry, stop.device(), device.get())
                        : new Outcome.Declined("no device has the id " + stop.device().getDeviceId());
                KernelManager.instance().getPreferences(kernel)
                        .recordAttempt(stop.device(), outcome instanceof Outcome.Declined);
                if (!(outcome instanceof Outcome.Declined declined)) {
                    modes.settle(tried, stop.mode());
                    conclude(entry, stop, outcome, start);
                    return autoCleanUpArrays ? bringHomeAndCleanUp() : kernel;
                }
                left = device.orElse(left);
                reason = Optional.of(declined.reason());
                route = next == 0 ? route.continued(tried, items.getDevice()) : route;
            }
            throw new DeviceException(kernel.getClass().getName() + " cannot run: " + reason.orElseThrow());
        } finally {
            range = null;
        }
    }

    private Outcome attempt(String method, Entry forOpenCl, Device device, io.merapi.Device engineDevice) {
        if (device.getType() == Device.TYPE.ALT) {
            return Engine.attempt(job(Entries.fallbackAlgorithm(kernel, range), io.merapi.Range.of(1)), engineDevice);
        }
        Entry entry = engineDevice.isOpenCl() ? forOpenCl : Entries.named(kernel, method, copierForThreads());
        if (Config.enableShowGeneratedOpenCL) {
            factsIfTranslatable(entry, engineDevice).map(KernelFacts::source).ifPresent(Reports::showOnce);
        }
        Outcome outcome = Engine.attempt(job(entry, EngineRanges.of(range)), engineDevice);
        if (outcome instanceof Outcome.Declined && range.isLocalIsDerived()) {
            // The group was derived from the device's limit, and a large kernel's own limit is lower.
            int limit = factsIfTranslatable(entry, engineDevice).map(KernelFacts::maxGroupSize)
                    .orElse(Integer.MAX_VALUE);
            if (limit < range.getWorkGroupSize()) {
                return Engine.attempt(job(entry, EngineRanges.within(range, limit)), engineDevice);
            }
        }
        return outcome;
    }

    /** Workers copy a copy, one at a time: the caller holds the kernel's lock, which its clone method may want. */
    private UnaryOperator<Kernel> copierForThreads() {
        Kernel prototype = copier.apply(kernel);
        if (!Entries.overridesClone(kernel)) {
            return original -> copier.apply(prototype); // a lock would put the workers to sleep as they arrive
        }
        return original -> {
            synchronized (prototype) {
                return copier.apply(prototype);
            }
        };
    }

    private Job job(Entry entry, io.merapi.Range items) {
        Job job = Job.of(entry, items);
        // Asking before each pass is a call from native code, which a single one with nothing to prepare can spare.
        if (passes.count() != 1 || last == null || !passes.begin(0)) {
            job = job.withPasses(passes);
        }
        Residence kept = residence;
        job = kept == null ? job : job.withResidence(kept);
        return range.isLocalIsDerived() ? job.withGroupAsHint() : job;
    }

    private static Optional<KernelFacts> factsIfTranslatable(Entry entry, io.merapi.Device device) {
        try {
            return device.isOpenCl() ? Optional.of(Engine.inspect(entry, device)) : Optional.empty();
        } catch (DeviceException e) {
            return Optional.empty();
        }
    }

    private void conclude(Entry entry, Route.Stop stop, Outcome outcome, long start) {
        last = new Target(entry, stop.device(), stop.mode(), KernelManager.changes());
        if (outcome instanceof Outcome.Ran ran) {
            if (Config.enableProfiling) {
                steps = Reports.steps("run", ran.uploadNanos(), ran.kernelNanos(), ran.downloadNanos());
            }
            Reports.ran(kernel, stop.device(), range, start, ran);
            return;
        }
        String failure = kernel.getClass().getName() + " failed on " + stop.device().getShortDescription() + ": ";
        Throwable cause = outcome instanceof Outcome.Threw threw
                ? threw.thrown() : new DeviceException(((Outcome.Failed) outcome).reason());
        if (stop.device().getType() == Device.TYPE.ALT && cause instanceof RuntimeException direct) {
            throw direct;
        }
        throw new AparapiKernelFailedException(failure + cause, cause);
    }

    /**
     * Translates and builds the kernel, unless the device runs Java.
     *
     * @throws DeviceException if the device cannot run it
     */
    public Optional<KernelFacts> inspect(String method, Device device) {
        Device chosen = device == null ? preferredDevice() : device;
        if (!(chosen instanceof OpenCLDevice)) {
            return Optional.empty();
        }
        KernelFacts facts = Engine.inspect(Entries.named(kernel, method, copier), EngineDevices.require(chosen));
        if (Config.enableShowGeneratedOpenCL) {
            Reports.showOnce(facts.source());
        }
        return Optional.of(facts);
    }

    public List<ProfileInfo> getProfileInfo() {
        return steps;
    }

    public boolean isExecuting() {
        return range != null;
    }

    public int getCurrentPass() {
        synchronized (progressLock) {
            if (!isExecuting()) {
                return PASS_ID_COMPLETED_EXECUTION;
            }
            int pass = passes.current();
            return pass < 0 ? PASS_ID_PREPARING_EXECUTION : pass;
        }
    }

    public void cancelMultiPass() {
        synchronized (progressLock) {
            if (isExecuting()) {
                passes.cancel();
            }
        }
    }

    public int getCancelState() {
        synchronized (progressLock) {
            return passes != null && passes.isCancelled() ? CANCEL_STATUS_TRUE : CANCEL_STATUS_FALSE;
        }
    }

    public boolean isExplicit() {
        return residence != null;
    }

    public synchronized void setExplicit(boolean explicit) {
        if (explicit != isExplicit()) {
            discard();
            residence = explicit ? Residence.ofAll() : null;
        }
    }

    public Kernel put(Object array) {
        Residence kept = residence;
        if (kept != null && array != null) {
            Reports.track(kernel, "put", array);
            kept.upload(array);
        }
        return kernel;
    }

    public Kernel get(Object array) {
        Residence kept = residence;
        if (kept != null && array != null) {
            Reports.track(kernel, "get", array);
            kept.download(array);
        }
        return kernel;
    }

    public boolean isAutoCleanUpArrays() {
        return autoCleanUpArrays;
    }

    public void setAutoCleanUpArrays(boolean enabled) {
        autoCleanUpArrays = enabled;
    }

    public Kernel cleanUpArrays() {
        discard();
        if (last != null) {
            EngineDevices.of(last.device()).flatMap(device -> factsIfTranslatable(last.entry(), device))
                    .ifPresent(facts -> ArrayCleanUp.shrink(kernel, facts.referenceFields()));
        }
        return kernel;
    }

    /** A later {@code get} would find nothing on the device. */
    private Kernel bringHomeAndCleanUp() {
        Optional.ofNullable(residence).ifPresent(Residence::bringHome);
        return cleanUpArrays();
    }

    private void discard() {
        Residence kept = residence;
        if (kept != null) {
            Reports.track(kernel, "free", "all arrays");
            kept.discard();
        }
    }
}
