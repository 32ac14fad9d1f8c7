package io.merapi.internal;

import io.merapi.internal.diagnostics.Log;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/** Says why the thread pool took over, without repeating itself. */
final class FallbackLog {
    private static final Set<String> MISSING_DEVICES = ConcurrentHashMap.newKeySet();
    private static final ClassValue<AtomicBoolean> LOGGED = new ClassValue<>() {
        @Override
        protected AtomicBoolean computeValue(Class<?> type) {
            return new AtomicBoolean();
        }
    };

    private FallbackLog() {
    }

    /** Logs once for the process, since the reason is the same for every kernel. */
    static void noDevice(String reason) {
        if (MISSING_DEVICES.add(reason)) {
            Log.warn("Kernels run on the thread pool: " + reason);
        }
    }

    /** Logs once for the kernel's class. */
    static void declined(Entry entry, String reason) {
        if (!LOGGED.get(entry.subject()).getAndSet(true)) {
            Log.warn(entry.className() + " runs on the thread pool: " + reason);
        }
    }
}
