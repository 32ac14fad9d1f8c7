package io.merapi.internal.opencl;

import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Map;

/**
 * The types and sizes of primitive arrays. A buffer counts as an array of its capacity, and anything else gives an
 * {@link IllegalArgumentException}.
 */
public final class PrimitiveArrays {
    private static final Map<Class<?>, Integer> ELEMENT_BYTES = Map.of(boolean.class, 1, byte.class, Byte.BYTES,
            char.class, Character.BYTES, short.class, Short.BYTES, int.class, Integer.BYTES,
            long.class, Long.BYTES, float.class, Float.BYTES, double.class, Double.BYTES);

    private PrimitiveArrays() {
    }

    /** Returns the size of the elements together. */
    public static long bytes(Object array) {
        return (long) elementBytes(array) * length(array);
    }

    /** Returns the number of elements. */
    public static int length(Object array) {
        return array instanceof Buffer buffer ? buffer.capacity() : Array.getLength(array);
    }

    /** Returns the size of one element. */
    public static int elementBytes(Object array) {
        return ELEMENT_BYTES.get(elementType(array));
    }

    /** Returns a primitive type. */
    public static Class<?> elementType(Object array) {
        Class<?> element = array instanceof Buffer buffer ? elementOf(buffer) : array.getClass().componentType();
        if (element == null || !element.isPrimitive()) {
            throw new IllegalArgumentException("a " + array.getClass().getTypeName() + " is no primitive array");
        }
        return element;
    }

    /** Returns a buffer's byte order. */
    public static ByteOrder orderOf(Buffer buffer) {
        if (buffer instanceof ByteBuffer bytes) {
            return bytes.order();
        } else if (buffer instanceof CharBuffer chars) {
            return chars.order();
        } else if (buffer instanceof ShortBuffer shorts) {
            return shorts.order();
        } else if (buffer instanceof IntBuffer ints) {
            return ints.order();
        } else if (buffer instanceof LongBuffer longs) {
            return longs.order();
        }
        return buffer instanceof FloatBuffer floats ? floats.order() : ((DoubleBuffer) buffer).order();
    }

    private static Class<?> elementOf(Buffer buffer) {
        if (buffer instanceof ByteBuffer) {
            return byte.class;
        } else if (buffer instanceof CharBuffer) {
            return char.class;
        } else if (buffer instanceof ShortBuffer) {
            return short.class;
        } else if (buffer instanceof IntBuffer) {
            return int.class;
        } else if (buffer instanceof LongBuffer) {
            return long.class;
        }
        return buffer instanceof FloatBuffer ? float.class : double.class;
    }
}
