package io.merapi.internal.diagnostics;

import io.merapi.Device;
import io.merapi.Range;
import io.merapi.internal.opencl.Outcome;
import java.util.Optional;
import java.util.function.Supplier;

/** Tells the timeline, the profile and Flight Recorder what the engine does. Ask {@link #isOn} first. */
public final class Observer {
    private static final boolean HAS_RECORDER = canReadRecorder();
    private static final String IN_LAUNCH = "";
    /** To whom the thread's moves of kept data count: a launch, an algorithm by its name, or no one. */
    private static final ThreadLocal<String> OWNER = new ThreadLocal<>();

    private Observer() {
    }

    /** Costs one read of a field. */
    public static boolean isOn() {
        return Tracing.IS_ON || isRecorded();
    }

    public static Outcome preparation(String kernel, Device device, Supplier<Outcome> prepare) {
        return isOn() ? launch(kernel, device, null, prepare) : prepare.get();
    }

    public static Outcome launch(String kernel, Device device, Range range, Supplier<Outcome> launch) {
        return Tracing.IS_ON ? Courier.during(() -> ownedBy(IN_LAUNCH, () -> observe(kernel, device, range, launch)))
                : observe(kernel, device, range, launch);
    }

    /** Runs several launches, and the moves of their data between them. */
    public static Outcome algorithm(String kernel, Supplier<Outcome> steps) {
        return Tracing.IS_ON ? ownedBy(kernel, steps) : steps.get();
    }

    /** Runs a native call that uploads or downloads kept data. */
    public static Outcome keptMove(Supplier<Outcome> move) {
        if (!Tracing.IS_ON || IN_LAUNCH.equals(OWNER.get())) {
            return move.get();
        }
        String owner = OWNER.get() != null ? OWNER.get() : KernelProfile.KEPT_DATA;
        return Courier.during(() -> {
            long start = System.nanoTime();
            Outcome outcome = Journal.onBehalfOf(owner, move);
            traceMove(owner, start, System.nanoTime(), outcome instanceof Outcome.Ran ran ? ran : Outcome.Ran.NOTHING);
            return outcome;
        });
    }

    /** For a launch that has not succeeded, and whose outcome therefore holds no costs. */
    public static void compiledInVain(String kernel, String device, long translateNanos, long buildNanos) {
        if (isRecorded()) {
            FlightEvents.compile(kernel, device, translateNanos, buildNanos);
        }
    }

    /** The device is the one that was wanted. */
    public static void fallback(String kernel, Device device, String reason) {
        String wanted = device.isOpenCl() ? device.name() : "OpenCL";
        if (isRecorded()) {
            FlightEvents.fallback(kernel, wanted, reason);
        }
        if (Tracing.TIMELINE != null) {
            long now = System.nanoTime();
            Tracing.TIMELINE.addOwn("fallback", "fallback", now, now, "kernel", kernel, "device", wanted, "reason",
                    reason);
        }
        if (Tracing.PROFILE != null) {
            Tracing.PROFILE.addFallback(kernel, reason);
        }
    }

    private static boolean canReadRecorder() {
        Optional<Module> recorder = ModuleLayer.boot().findModule("jdk.jfr");
        return recorder.isPresent() && Observer.class.getModule().canRead(recorder.get());
    }

    private static boolean isRecorded() {
        return HAS_RECORDER && FlightEvents.Recorder.hasStarted();
    }

    private static Outcome ownedBy(String owner, Supplier<Outcome> work) {
        String outer = OWNER.get();
        OWNER.set(owner);
        try {
            return work.get();
        } finally {
            OWNER.set(outer);
        }
    }

    private static Outcome observe(String kernel, Device device, Range range, Supplier<Outcome> launch) {
        FlightEvents events = isRecorded() ? new FlightEvents() : null;
        long start = System.nanoTime();
        Outcome outcome = null;
        try {
            outcome = launch.get();
            return outcome;
        } catch (RuntimeException | Error e) {
            outcome = new Outcome.Threw(e);
            throw e;
        } finally {
            Attempt attempt = new Attempt(kernel, device, range, start, System.nanoTime(), outcome);
            if (events != null) {
                events.end(attempt);
            }
            if (Tracing.IS_ON) {
                trace(attempt);
            }
        }
    }

    private static void trace(Attempt attempt) {
        if (Tracing.TIMELINE != null) {
            Outcome.Ran costs = attempt.costs();
            Tracing.TIMELINE.addOwn(attempt.isLaunch() ? "launch" : "preparation", attempt.kernel(), attempt.start(),
                    attempt.end(), "device", attempt.device().name(), "range",
                    attempt.isLaunch() ? attempt.range() : "", "outcome", attempt.ending(), "bytes up",
                    costs.bytesUploaded(), "bytes down", costs.bytesDownloaded(), "unproved checks",
                    costs.checksKept());
        }
        Journal.flush();
        if (Tracing.PROFILE != null) {
            Tracing.PROFILE.add(Thread.currentThread().getId(), attempt);
        }
    }

    private static void traceMove(String owner, long start, long end, Outcome.Ran costs) {
        if (Tracing.TIMELINE != null) {
            Tracing.TIMELINE.addOwn("keep", owner, start, end, "bytes up", costs.bytesUploaded(), "bytes down",
                    costs.bytesDownloaded());
        }
        Journal.flush();
        if (Tracing.PROFILE != null) {
            Tracing.PROFILE.addMove(Thread.currentThread().getId(), owner, end - start, costs);
        }
    }
}
