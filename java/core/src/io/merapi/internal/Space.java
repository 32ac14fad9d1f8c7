package io.merapi.internal;

import java.lang.reflect.Field;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Where the array in a field of an entry's target lives while the kernel runs.
 *
 * <p>Threads cannot have copies of a static field. They use the host's array as it is, for one group at a time.
 *
 * @param minLength the least length of a private array
 */
public record Space(Kind kind, int minLength) {
    /**
     * Each group has a zeroed array of the host's dimensions, and the host's is unchanged. It holds primitives or
     * {@link AtomicInteger}s, in any number of dimensions.
     */
    public static final Space LOCAL = new Space(Kind.LOCAL, 0);

    /** A hint for a primitive array: it goes into constant memory if it is small and the kernel only reads it. */
    public static final Space CONSTANT = new Space(Kind.CONSTANT, 0);

    /** The kinds of space. */
    public enum Kind { LOCAL, CONSTANT, PRIVATE }

    /** Checks the length. */
    public Space {
        if (minLength < 0) {
            throw new IllegalArgumentException("a private array cannot have " + minLength + " elements");
        }
    }

    /** Each item starts with a copy of the host's primitive array, which may be null, padded with zeroes. */
    public static Space privateOf(int minLength) {
        return new Space(Kind.PRIVATE, minLength);
    }

    /** Returns whether the field is of a type that can be in this space. */
    public boolean suits(Field field) {
        Class<?> element = field.getType().componentType();
        if (element == null) {
            return false;
        }
        while (kind == Kind.LOCAL && element.isArray()) {
            element = element.componentType();
        }
        return element.isPrimitive() || kind == Kind.LOCAL && element == AtomicInteger.class;
    }

    /** Written out, since JDK 17 keeps the loader of a record whose generated one has run. */
    @Override
    public boolean equals(Object other) {
        return other instanceof Space that && kind == that.kind && minLength == that.minLength;
    }

    @Override
    public int hashCode() {
        return 31 * kind.ordinal() + minLength;
    }
}
