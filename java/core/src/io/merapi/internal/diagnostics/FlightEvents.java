package io.merapi.internal.diagnostics;

import io.merapi.internal.opencl.Outcome;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;

/** The only class that needs {@code jdk.jfr}. An instance follows one launch or preparation. */
final class FlightEvents {
    private final Launch launch = new Launch();

    FlightEvents() {
        launch.begin();
    }

    /** Does nothing if both were cached. */
    static void compile(String kernel, String device, long translateNanos, long buildNanos) {
        if (translateNanos + buildNanos > 0) {
            Compile event = new Compile();
            event.kernel = kernel;
            event.device = device;
            event.translateTime = translateNanos;
            event.buildTime = buildNanos;
            event.commit();
        }
    }

    static void fallback(String kernel, String device, String reason) {
        Fallback event = new Fallback();
        event.kernel = kernel;
        event.device = device;
        event.reason = reason;
        event.commit();
    }

    void end(Attempt attempt) {
        Outcome.Ran costs = attempt.costs();
        launch.end();
        compile(attempt.kernel(), attempt.device().name(), costs.translateNanos(), costs.buildNanos());
        if (attempt.isLaunch() && launch.shouldCommit()) {
            launch.kernel = attempt.kernel();
            launch.device = attempt.device().name();
            launch.range = attempt.range().toString();
            launch.outcome = attempt.ending();
            launch.uploadTime = costs.uploadNanos();
            launch.kernelTime = costs.kernelNanos();
            launch.downloadTime = costs.downloadNanos();
            launch.bytesUploaded = costs.bytesUploaded();
            launch.bytesDownloaded = costs.bytesDownloaded();
            launch.slices = costs.slices();
            launch.checksKept = costs.checksKept();
            launch.commit();
        }
    }

    /** A class of its own, because loading an event class starts parts of the recorder. */
    static final class Recorder {
        private Recorder() {
        }

        static boolean hasStarted() {
            return FlightRecorder.isInitialized();
        }
    }

    @Name("io.merapi.Compile")
    @Label("Kernel Compilation")
    @Description("A launch or preparation has translated a kernel or built it for a device")
    @Category("Merapi")
    static final class Compile extends Event {
        @Label("Kernel") String kernel;
        @Label("Device") String device;
        @Label("Translation Time") @Timespan long translateTime;
        @Label("Build Time") @Timespan long buildTime;
    }

    @Name("io.merapi.Launch")
    @Label("Kernel Launch")
    @Category("Merapi")
    @StackTrace(false)
    static final class Launch extends Event {
        @Label("Kernel") String kernel;
        @Label("Device") String device;
        @Label("Range") String range;
        @Label("Outcome") String outcome;
        @Label("Upload Time") @Timespan long uploadTime;
        @Label("Kernel Time") @Timespan long kernelTime;
        @Label("Download Time") @Timespan long downloadTime;
        @Label("Uploaded") @DataAmount long bytesUploaded;
        @Label("Downloaded") @DataAmount long bytesDownloaded;
        @Label("Slices") int slices;
        @Label("Unproved Checks") int checksKept;
    }

    @Name("io.merapi.Fallback")
    @Label("Kernel Fallback")
    @Description("The thread pool takes over from a device")
    @Category("Merapi")
    static final class Fallback extends Event {
        @Label("Kernel") String kernel;
        @Label("Device") String device;
        @Label("Reason") String reason;
    }
}
