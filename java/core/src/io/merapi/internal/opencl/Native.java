package io.merapi.internal.opencl;

import java.nio.Buffer;

/** The entry points of the native library. */
final class Native {
    private Native() {
    }

    /** Reports what there is to {@code found}, and returns why no device is usable, or null. Called only once. */
    static native String discover(byte[] library, int deadlineMillis, long memoryLimit, DiscoveryBuilder found);

    /** Comes right after {@link #discover}. 0 is the default, and less means no deadline at all. */
    static native void limitWaits(int milliseconds);

    /** Returns the findings about what {@link #discover} saw with the same library, or why there are none. */
    static native String diagnose(byte[] library);

    /** Overrides the choice of when to merge items: wherever it is right, or never. */
    static native void chooseMerging(boolean always);

    /** Builds the best program for each launch at once, however small the launch. */
    static native void alwaysRebuild();

    /** Takes the value of {@code merapi.cache} before any build, and returns why that folder is unusable, or null. */
    static native String chooseDiskCache(byte[] setting);

    /** Returns a cache of translations that lives as long as the class, or 0 if memory has run out. */
    static native long newCache(Class<?> kernelClass);

    /** Frees the caches of classes that have been unloaded, and returns how many remain. */
    static native int sweepCaches();

    /**
     * Runs the parts of a {@link Code}, and stops short of the launch if {@code work} is null. The next two may be null
     * as well. In place of an {@link Outcome.Ran} it returns null, and puts the components into {@code costs}.
     */
    @SuppressWarnings("checkstyle:ParameterNumber") // JNI gets a parameter for free, and pays for a field.
    static native Outcome execute(long cache, int device, Object target, String entry, boolean fastMath,
            String directives, Work work, Loan loan, Inspection inspection, long[] costs);

    /** The same for OpenCL C, whose texts are in UTF-8. See {@link Source} for the options. */
    static native Outcome executeSource(int device, byte[] source, byte[] kernelName, byte[] options,
            SourceArgument[] arguments, Work work, Loan loan, Inspection inspection);

    /** Returns an empty place for an array's copy on a device, or 0 if memory has run out. */
    static native long newKept();

    /** Copies back what launches have written, if they have. */
    static native Outcome downloadKept(long kept, Object array);

    /** Returns whether it is empty, equal to the host's data, or written since it last moved: 0, 1 or 2. */
    static native int keptState(long kept);

    /** Gives an empty one memory with undefined contents. */
    static native Outcome allocateKept(long kept, int device, long bytes);

    /** Copies bytes to or from an array, or native memory if that is null. The caller checks the host's range. */
    static native Outcome moveKept(long kept, Object array, long arrayBytes, long address, boolean pageLocked,
            boolean up, long hostOffset, long deviceOffset, long bytes);

    static native void clearKept(long kept);

    static native void freeKept(long kept);

    /** Locks native memory for a device, and puts the lock into the array. */
    static native Outcome lockPages(int device, long address, long bytes, long[] lock);

    static native void unlockPages(long lock);

    /** Returns 0 unless the buffer is direct. */
    static native long addressOf(Buffer buffer);

    /** Acquires the buffer's scope, or returns null if it has none. Throws as an access to the buffer would. */
    static native Object holdBuffer(Buffer buffer, boolean incubating);

    static native void releaseBuffer(Object hold, boolean incubating);

    /** Loads a module of the JDK that was not resolved at the start, or returns null. */
    static native Module loadModule(String name);

    /** Changes whenever the class or a superclass is redefined. Starts at 0. */
    static native int revision(Class<?> type);

    /** Returns the class file of an ordinary class as the JVM holds it, or null. Changes the class's revision. */
    static native byte[] retransformedClassFile(Class<?> type);

    /** Returns a class file written from what the JVM holds of a lambda's hidden class, or null. */
    static native byte[] lambdaClassFile(Class<?> type);
}
