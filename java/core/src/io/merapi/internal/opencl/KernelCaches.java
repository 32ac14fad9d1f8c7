package io.merapi.internal.opencl;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Finds the native cache of translations for a subject and a class of target. It lives as long as the subject. */
final class KernelCaches {
    /** By the target's class name. Only JDK classes, or a kernel class would keep Merapi's own loader alive. */
    private static final ClassValue<Map<String, Long>> CACHES = new ClassValue<>() {
        @Override
        protected Map<String, Long> computeValue(Class<?> subject) {
            return new ConcurrentHashMap<>();
        }
    };

    private KernelCaches() {
    }

    static long of(Code code) {
        Map<String, Long> caches = CACHES.get(code.subject());
        String target = code.target().getClass().getName();
        Long known = caches.get(target);
        return known != null ? known : caches.computeIfAbsent(target, name -> create(code.subject()));
    }

    private static long create(Class<?> subject) {
        Native.sweepCaches();
        long cache = Native.newCache(subject);
        if (cache == 0) {
            throw new OutOfMemoryError("no native memory for the translations of " + subject.getName());
        }
        return cache;
    }
}
