package io.merapi.internal;

import io.merapi.Device;
import io.merapi.DeviceException;
import io.merapi.Execution;
import io.merapi.Range;
import io.merapi.internal.diagnostics.Observer;
import io.merapi.internal.opencl.ClDevice;
import io.merapi.internal.opencl.Inspection;
import io.merapi.internal.opencl.KernelFacts;
import io.merapi.internal.opencl.OpenCl;
import io.merapi.internal.opencl.Outcome;
import io.merapi.internal.opencl.Stays;
import io.merapi.internal.opencl.Team;
import io.merapi.internal.opencl.Work;
import io.merapi.internal.pool.Launch;
import io.merapi.internal.pool.Watcher;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;

/** Launches an entry method on a device, and decides what happens when the device cannot run it. */
public final class Engine {
    private static final String FALLBACK_PROPERTY = "merapi.fallback";
    private static final Outcome NOTHING_TO_DO = Outcome.Ran.NOTHING;

    private Engine() {
    }

    /** Runs the entry once for each item of the range, unless the thread is interrupted. */
    public static Execution execute(Entry entry, Device device, Range range) {
        return execute(Job.of(entry, range).withControl(new Control(null, null)), device);
    }

    /** Runs the job on the device, or on the thread pool if the device declines. Throws what an item threw. */
    public static Execution execute(Job job, Device device) {
        return dispatch(job.entry(), device, openCl -> launchLed(job, device, openCl), java -> launch(job, java));
    }

    /** Runs several launches as one: if the steps decline on the device, they start again on the thread pool. */
    public static Execution execute(Entry subject, Device device, Function<Device, Outcome> steps) {
        return dispatch(subject, device,
                openCl -> Observer.algorithm(subject.className(), () -> steps.apply(DeviceGroup.ledBy(device, openCl))),
                steps::apply);
    }

    /**
     * Runs the job on this device or nowhere, for a caller with its own order of devices. Before that caller goes on
     * from OpenCL to Java, it calls {@link #allowFallback}. A group keeps its lead, which may hold the caller's data.
     */
    public static Outcome attempt(Job job, Device device) {
        return device instanceof DeviceGroup group ? launchLed(job, group, group.lead())
                : attempt(device, openCl -> launchLed(job, device, openCl), java -> launch(job, java));
    }

    /**
     * Logs, once, that Java runs the entry because the device has declined.
     *
     * @throws DeviceException under {@code -Dmerapi.fallback=never}
     */
    public static void allowFallback(Entry entry, Device device, String reason) {
        if (!mayFallBack()) {
            throw new DeviceException(entry.className() + " cannot run on " + (device.isOpenCl() ? device : "OpenCL")
                    + " and -D" + FALLBACK_PROPERTY + "=never forbids the thread pool: " + reason);
        }
        if (Observer.isOn()) {
            Observer.fallback(entry.className(), device, reason);
        }
        if (device.isOpenCl()) {
            FallbackLog.declined(entry, reason);
        } else {
            FallbackLog.noDevice(reason);
        }
    }

    /** Does all that the first launch would do before it moves data. */
    public static Execution prepare(Entry entry, Device device) {
        Function<ClDevice, Outcome> onOne = openCl -> prepare(entry, openCl, null);
        return dispatch(entry, device, device instanceof DeviceGroup group ? lead -> group.prepareEach(onOne) : onOne,
                java -> NOTHING_TO_DO);
    }

    /**
     * Prepares the entry, and describes the result.
     *
     * @throws DeviceException if it cannot run on the device, or that is no OpenCL device
     */
    public static KernelFacts inspect(Entry entry, Device device) {
        Inspection inspection = new Inspection();
        requireOpenCl(entry.className(), device, openCl -> prepare(entry, openCl, inspection));
        return inspection.facts();
    }

    /** For what Java cannot stand in for. */
    static Outcome.Ran requireOpenCl(String subject, Device device, Function<ClDevice, Outcome> onOpenCl) {
        Outcome outcome = attempt(device, onOpenCl, java -> new Outcome.Declined("it is no OpenCL device"));
        if (outcome instanceof Outcome.Declined declined) {
            throw new DeviceException(subject + " cannot run on " + device + ": " + declined.reason());
        }
        if (outcome instanceof Outcome.Threw threw) {
            throw Engine.<RuntimeException>rethrow(threw.thrown());
        }
        if (outcome instanceof Outcome.Failed failed) {
            throw new DeviceException(subject + " failed on " + device + ": " + failed.reason());
        }
        return (Outcome.Ran) outcome;
    }

    /** The one place that decides fallback: work moves to the thread pool only while host data is untouched. */
    static Execution dispatch(Entry entry, Device device, Function<ClDevice, Outcome> onOpenCl,
            Function<JavaDevice, Outcome> onJava) {
        mayFallBack(); // so that a misspelt value is reported before it matters
        long start = System.nanoTime();
        Outcome outcome = attempt(device, onOpenCl, onJava);
        if (!(outcome instanceof Outcome.Declined declined)) {
            return conclude(entry, device, Optional.empty(), outcome, start);
        }
        allowFallback(entry, device, declined.reason());
        JavaDevice pool = JavaDevice.THREAD_POOL;
        return conclude(entry, pool, Optional.of(declined.reason()), onJava.apply(pool), start);
    }

    private static Outcome attempt(Device device, Function<ClDevice, Outcome> onOpenCl,
            Function<JavaDevice, Outcome> onJava) {
        if (Objects.requireNonNull(device, "device") instanceof OpenClDevice openCl) {
            return openCl.unusableReason()
                    .<Outcome>map(reason -> new Outcome.Declined(openCl.name() + " is not usable: " + reason))
                    .orElseGet(() -> onOpenCl.apply(openCl.facts()));
        }
        if (device instanceof DeviceGroup group) {
            return group.attempt(onOpenCl);
        }
        JavaDevice java = (JavaDevice) device;
        return java.standInReason().<Outcome>map(Outcome.Declined::new).orElseGet(() -> onJava.apply(java));
    }

    private static Execution conclude(Entry entry, Device device, Optional<String> fallbackReason, Outcome outcome,
            long start) {
        if (outcome instanceof Outcome.Threw threw) {
            throw Engine.<RuntimeException>rethrow(threw.thrown());
        }
        if (outcome instanceof Outcome.Failed failed) {
            throw new DeviceException(entry.className() + " failed on " + device
                    + " after some of its results had arrived, so it was not run again: " + failed.reason());
        }
        return new Report(device, fallbackReason, System.nanoTime() - start, (Outcome.Ran) outcome);
    }

    private static boolean mayFallBack() {
        String value = System.getProperty(FALLBACK_PROPERTY, "");
        return switch (value.strip().toLowerCase(Locale.ROOT)) {
            case "", "allow" -> true;
            case "never" -> false;
            default -> throw new IllegalArgumentException(
                    "-D" + FALLBACK_PROPERTY + "=" + value + " is unknown; the choices are allow, never");
        };
    }

    private static Outcome prepare(Entry entry, ClDevice device, Inspection inspection) {
        return Observer.preparation(entry.className(), new OpenClDevice(device),
                () -> OpenCl.prepare(device, entry.code(), inspection));
    }

    /** The lead is the OpenCL device itself, or a member of the group. */
    private static Outcome launchLed(Job job, Device wanted, ClDevice lead) {
        Device device = DeviceGroup.ledBy(wanted, lead);
        return Observer.isOn()
                ? Observer.launch(job.entry().className(), device, job.range(), () -> run(job, device, lead))
                : run(job, device, lead);
    }

    private static Outcome launch(Job job, JavaDevice device) {
        return Observer.isOn() ? Observer.launch(job.entry().className(), device, job.range(), () -> run(job, device))
                : run(job, device);
    }

    private static Outcome run(Job job, Device device, ClDevice lead) {
        return device instanceof DeviceGroup group ? group.share(job, team -> run(job, lead, team))
                : run(job, lead, null);
    }

    private static Outcome run(Job job, ClDevice device, Team team) {
        if (job.isEmpty()) {
            return controlled(job, NOTHING_TO_DO);
        }
        Work work = new Work(Ranges.sizes(job.range()), Ranges.groupSizes(job.range()), job.groupIsHint(),
                job.passCount(), job.passes().<IntPredicate>map(passes -> passes::begin).orElse(null),
                job.control().orElse(null), team);
        return controlled(job,
                OpenCl.launch(device, job.entry().code(), work, job.residence().map(Residence::kept).orElse(null)));
    }

    private static Outcome run(Job job, JavaDevice device) {
        if (job.isEmpty()) {
            return controlled(job, NOTHING_TO_DO);
        }
        return controlled(job, Stays.any() ? Stays.onHost(() -> runInJava(job, device)) : runInJava(job, device));
    }

    private static Outcome controlled(Job job, Outcome outcome) {
        return job.control().isPresent() ? job.control().get().conclude(outcome) : outcome;
    }

    private static Outcome runInJava(Job job, JavaDevice device) {
        Outcome fetched = job.residence().isPresent() ? job.residence().get().kept().bringHome() : NOTHING_TO_DO;
        if (!(fetched instanceof Outcome.Ran home)) {
            return fetched;
        }
        long start = System.nanoTime();
        Passes passes = job.passes().orElseGet(() -> new Passes(1));
        Watcher watcher = job.control().isPresent() ? job.control().get() : Watcher.NONE;
        for (int pass = 0; pass < passes.count() && passes.begin(pass); pass++) {
            Optional<Throwable> thrown = job.entry().groupsTakeTurns()
                    ? Launch.runGroupByGroup(job.entry().bodies(), job.range(), pass, watcher)
                    : Launch.run(job.entry().bodies(), job.range(), pass, device.computeUnits(), watcher);
            if (thrown.isPresent()) {
                return new Outcome.Threw(thrown.get());
            }
        }
        return home.plus(new Outcome.Ran(0, 0, 0, System.nanoTime() - start, 0, 0, 0));
    }

    /** Throws even a checked exception as it is: Kotlin and Scala kernels can throw them. */
    @SuppressWarnings("unchecked")
    private static <T extends Throwable> T rethrow(Throwable thrown) throws T {
        throw (T) thrown;
    }
}
