package io.merapi.internal;

import io.merapi.Device;
import java.util.concurrent.Callable;

/** Lets a scheduler's adapter decide what {@link Device#best()} returns on one thread, for a while. */
public final class ThreadDevice {
    private static final ThreadLocal<Device> ASSIGNED = new ThreadLocal<>();
    /** Spares other programs the look-up. Not volatile: only a thread that has set it needs to see it. */
    private static boolean everAssigned;

    private ThreadDevice() {
    }

    /** Calls the work with the device as this thread's best. */
    public static <T> T callOn(Device device, Callable<T> work) throws Exception {
        everAssigned = true;
        Device outer = ASSIGNED.get();
        ASSIGNED.set(device);
        try {
            return work.call();
        } finally {
            ASSIGNED.set(outer);
        }
    }

    /** Returns null if this thread has none. */
    static Device current() {
        return everAssigned ? ASSIGNED.get() : null;
    }
}
