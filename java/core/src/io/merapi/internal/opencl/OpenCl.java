package io.merapi.internal.opencl;

import io.merapi.internal.diagnostics.Journal;
import io.merapi.internal.diagnostics.Log;
import io.merapi.internal.diagnostics.Observer;
import io.merapi.internal.diagnostics.Property;
import io.merapi.internal.diagnostics.Tracing;
import java.lang.ref.Reference;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;

/** Finds OpenCL devices and runs Java methods and OpenCL C on them. Thread-safe. */
public final class OpenCl {
    private static final int COSTS = 10;
    /**
     * A literal is one object for all class loaders, so this text must never change. Drivers crash when two copies of
     * Merapi start them at once, and each copy could save the signal handlers that the other's driver has installed.
     */
    private static final Object SEARCH_LOCK = "io.merapi: the search for OpenCL devices";

    private OpenCl() {
    }

    /** Loads the native library and looks for devices, both only once. Never throws. */
    public static Discovery discover() {
        return Found.DISCOVERY;
    }

    /** Returns lines that say what is wrong with this machine's OpenCL and how to mend it; none without the library. */
    public static String diagnose() {
        discover();
        return NativeLibrary.problem().isPresent() ? ""
                : Native.diagnose(DiscoverySettings.libraryProperty().map(OpenCl::utf8).orElse(null));
    }

    /**
     * Translates and builds what {@link #launch} would run for the target as it is now.
     *
     * @param inspection receives the facts of the kernel, unless it is null
     * @return {@link Outcome.Ran} or {@link Outcome.Declined}
     */
    public static Outcome prepare(ClDevice device, Code code, Inspection inspection) {
        try {
            return execute(device, code, null, null, inspection);
        } finally {
            BufferSurvey.forget();
        }
    }

    /**
     * Runs the code once for each item and pass, and waits for the results.
     *
     * @param kept arrays that stay for this launch, besides those that stay for all; may be null
     */
    public static Outcome launch(ClDevice device, Code code, Work work, KeptArrays kept) {
        Objects.requireNonNull(work);
        return KeptArrays.during(kept, device, loan -> execute(device, code, work, loan, null));
    }

    /** As {@link #prepare(ClDevice, Code, Inspection)}, for a kernel in OpenCL C. */
    public static Outcome prepare(ClDevice device, Source source, Inspection inspection) {
        return source.execute(device, null, null, null, inspection);
    }

    /** As {@link #launch(ClDevice, Code, Work, KeptArrays)}, for a kernel in OpenCL C. */
    public static Outcome launch(ClDevice device, Source source, List<SourceArgument> arguments, Work work,
            KeptArrays kept) {
        Objects.requireNonNull(work);
        return KeptArrays.during(kept, device,
                loan -> source.execute(device, SourceArgument.withStandIns(arguments), work, loan, null));
    }

    private static Outcome execute(ClDevice device, Code code, Work work, Loan loan, Inspection inspection) {
        return Tracing.IS_ON
                ? Journal.onBehalfOf(code.subject().getName(), () -> call(device, code, work, loan, inspection))
                : call(device, code, work, loan, inspection);
    }

    private static Outcome call(ClDevice device, Code code, Work work, Loan loan, Inspection inspection) {
        long[] costs = new long[COSTS];
        Outcome other = Native.execute(KernelCaches.of(code), device.index(), code.target(), code.entry(),
                code.fastMath(), code.directives(), work, loan, inspection, costs);
        Reference.reachabilityFence(code); // the cache goes with its subject
        if (other != null) {
            Observer.compiledInVain(code.subject().getName(), device.name(), costs[0], costs[1]);
        }
        return other != null ? other
                : new Outcome.Ran(costs[0], costs[1], costs[2], costs[3], costs[4], costs[5], costs[6],
                        (int) costs[7], (int) costs[8], (int) costs[9], work == null ? null : work.team());
    }

    private static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private static final class Found {
        /** Comes first, since reading it warns of misspelt properties, and one may be why the library is missing. */
        static final boolean IS_TRACED = Tracing.IS_ON;
        static final Discovery DISCOVERY = NativeLibrary.problem().map(Discovery::nothing)
                .orElseGet(() -> IS_TRACED ? Journal.openFor(Found::search) : search());

        private static Discovery search() {
            String cacheProblem = Native.chooseDiskCache(utf8(System.getProperty("merapi.cache", "")));
            if (cacheProblem != null) {
                Log.warn("Programs are not cached in -Dmerapi.cache: " + cacheProblem);
            }
            Property.MERGE.choice().ifPresent(when -> Native.chooseMerging(when.equals("always")));
            Property.REBUILD.choice().ifPresent(when -> Native.alwaysRebuild());
            DiscoverySettings settings = DiscoverySettings.read();
            DiscoveryBuilder found = new DiscoveryBuilder();
            String problem;
            synchronized (SEARCH_LOCK) {
                problem = Native.discover(settings.library().map(OpenCl::utf8).orElse(null),
                        settings.deadlineMillis(), TransferSettings.current().memoryLimit(), found);
            }
            Native.limitWaits(settings.waitMillis());
            return found.build(problem);
        }
    }
}
