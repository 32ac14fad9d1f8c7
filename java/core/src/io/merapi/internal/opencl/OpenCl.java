package io.merapi.internal.opencl;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;

/** Finds OpenCL devices and runs Java methods and OpenCL C on them. Thread-safe. */
public final class OpenCl {
    private OpenCl() {
    }

    /** Loads the native library and looks for devices, both only once. Never throws. */
    public static Discovery discover() {
        return Found.DISCOVERY;
    }

    /**
     * Translates and builds what {@link #launch} would run for the target as it is now.
     *
     * @param inspection receives the facts of the kernel, unless it is null
     * @return {@link Outcome.Ran} or {@link Outcome.Declined}
     */
    public static Outcome prepare(ClDevice device, Code code, Inspection inspection) {
        try {
            return Native.execute(KernelCaches.of(code), device.index(), code, null, null, inspection);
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
        long cache = KernelCaches.of(code);
        Objects.requireNonNull(work);
        return KeptArrays.during(kept, device, loan -> Native.execute(cache, device.index(), code, work, loan, null));
    }

    /** As {@link #prepare(ClDevice, Code, Inspection)}, for a kernel in OpenCL C. */
    public static Outcome prepare(ClDevice device, String source, String kernelName, Inspection inspection) {
        return Native.executeSource(device.index(), utf8(source), utf8(kernelName), null, null, null, inspection);
    }

    /** As {@link #launch(ClDevice, Code, Work, KeptArrays)}, for a kernel in OpenCL C. */
    public static Outcome launch(ClDevice device, String source, String kernelName, List<SourceArgument> arguments,
            Work work, KeptArrays kept) {
        SourceArgument[] array = List.copyOf(arguments).toArray(new SourceArgument[0]);
        Objects.requireNonNull(work);
        return KeptArrays.during(kept, device,
                loan -> Native.executeSource(device.index(), utf8(source), utf8(kernelName), array, work, loan, null));
    }

    private static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private static final class Found {
        static final Discovery DISCOVERY = NativeLibrary.problem().map(Discovery::nothing).orElseGet(Found::search);

        private static Discovery search() {
            String cacheProblem = Native.chooseDiskCache(utf8(System.getProperty("merapi.cache", "")));
            if (cacheProblem != null) {
                System.getLogger("io.merapi").log(System.Logger.Level.WARNING,
                        "Programs are not cached in -Dmerapi.cache: " + cacheProblem);
            }
            String library = System.getProperty("merapi.opencl.library", "");
            DiscoveryBuilder found = new DiscoveryBuilder();
            return found.build(Native.discover(library.isEmpty() ? null : utf8(library), found));
        }
    }
}
