package io.merapi.internal.opencl;

/** Follows a launch on an OpenCL device from slice to slice. */
public interface SliceWatcher {
    /** Is called on the launching thread, and returns whether more items are to start. It must not throw. */
    boolean goesOn(long itemsDone, long items);
}
