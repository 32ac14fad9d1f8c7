package io.merapi.internal.opencl;

/** The entry points of the native library. */
final class Native {
    private Native() {
    }

    /** Reports what there is to {@code found}, and returns why no device is usable, or null. Called only once. */
    static native String discover(byte[] library, DiscoveryBuilder found);

    /** Takes the value of {@code merapi.cache} before any build, and returns why that folder is unusable, or null. */
    static native String chooseDiskCache(byte[] setting);

    /** Returns a cache of translations that lives as long as the class, or 0 if memory has run out. */
    static native long newCache(Class<?> kernelClass);

    /** Frees the caches of classes that have been unloaded, and returns how many remain. */
    static native int sweepCaches();

    /** Stops short of the launch if {@code work} is null. The last two may be null as well. */
    static native Outcome execute(long cache, int device, Code code, Work work, KeptArrays kept, Inspection inspection);

    /** The same for OpenCL C, whose text and kernel name are in UTF-8. */
    static native Outcome executeSource(int device, byte[] source, byte[] kernelName, SourceArgument[] arguments,
            Work work, KeptArrays kept, Inspection inspection);

    /** Returns an empty place for an array's copy on a device, or 0 if memory has run out. */
    static native long newKept();

    /** Copies back what launches have written, if they have. */
    static native Outcome downloadKept(long kept, Object array);

    static native void freeKept(long kept);

    /** Changes whenever the class or a superclass is redefined. Starts at 0. */
    static native int revision(Class<?> type);

    /** Returns the class file of an ordinary class as the JVM holds it, or null. Changes the class's revision. */
    static native byte[] retransformedClassFile(Class<?> type);

    /** Returns a class file written from what the JVM holds of a lambda's hidden class, or null. */
    static native byte[] lambdaClassFile(Class<?> type);
}
