package io.merapi.internal.opencl;

import java.util.Objects;

/**
 * What the native library translates.
 *
 * @param subject whose translations these are: the target's class, or that of the lambda that a target of ours wraps
 * @param entry the name of the target's instance method without parameters or result
 * @param directives as in jni/compiler/directives.h; empty for plain Java
 */
public record Code(Object target, Class<?> subject, String entry, boolean fastMath, String directives) {
    /** Checks for null. */
    public Code {
        Objects.requireNonNull(target);
        Objects.requireNonNull(subject);
        Objects.requireNonNull(entry);
        Objects.requireNonNull(directives);
    }
}
