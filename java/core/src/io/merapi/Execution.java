package io.merapi;

import io.merapi.internal.Report;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** Where a kernel ran and what that cost. Immutable. Steps that were not needed take zero time. */
public sealed interface Execution permits Report {
    /** Returns the device that ran the kernel, which after a fallback is the thread pool. */
    Device device();

    /** Returns why the thread pool ran the kernel in place of an OpenCL device, if it did. */
    Optional<String> fallbackReason();

    /**
     * Returns the part of the items that each device ran; they add up to 1. Only a {@linkplain Device#group group} has
     * several, and it lists the members that ran any.
     */
    Map<Device, Double> shares();

    /** Returns why one member of a {@linkplain Device#group group} ran all the items, or why a member dropped out. */
    Optional<String> unsplitReason();

    /** Returns the time from the start of the launch to its end, an attempt before a fallback included. */
    Duration totalTime();

    /** Returns the time spent on translating bytecode to OpenCL C. */
    Duration translateTime();

    /** Returns the time that the driver took to build the OpenCL C. */
    Duration buildTime();

    /** Returns the time spent on moving data to the device. */
    Duration uploadTime();

    /** Returns the time spent on running the items. */
    Duration kernelTime();

    /** Returns the time spent on moving results back. */
    Duration downloadTime();

    /** Returns the bytes that went to the device. */
    long bytesUploaded();

    /** Returns the bytes that came back. */
    long bytesDownloaded();
}
