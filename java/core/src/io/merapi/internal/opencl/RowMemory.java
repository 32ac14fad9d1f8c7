package io.merapi.internal.opencl;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/**
 * Native memory that holds the elements of primitive arrays, at offsets in bytes. It is Java because JNI takes longer
 * to reach a short array than to copy it.
 */
final class RowMemory {
    private final ByteBuffer bytes;
    private final CharBuffer chars;
    private final ShortBuffer shorts;
    private final IntBuffer ints;
    private final LongBuffer longs;
    private final FloatBuffer floats;
    private final DoubleBuffer doubles;

    RowMemory(ByteBuffer memory) {
        bytes = memory.order(ByteOrder.nativeOrder());
        chars = bytes.asCharBuffer();
        shorts = bytes.asShortBuffer();
        ints = bytes.asIntBuffer();
        longs = bytes.asLongBuffer();
        floats = bytes.asFloatBuffer();
        doubles = bytes.asDoubleBuffer();
    }

    void put(int offset, Object row, int first, int count) {
        if (row instanceof float[] elements) {
            floats.put(offset / Float.BYTES, elements, first, count);
        } else if (row instanceof int[] elements) {
            ints.put(offset / Integer.BYTES, elements, first, count);
        } else if (row instanceof double[] elements) {
            doubles.put(offset / Double.BYTES, elements, first, count);
        } else if (row instanceof long[] elements) {
            longs.put(offset / Long.BYTES, elements, first, count);
        } else if (row instanceof short[] elements) {
            shorts.put(offset / Short.BYTES, elements, first, count);
        } else if (row instanceof char[] elements) {
            chars.put(offset / Character.BYTES, elements, first, count);
        } else if (row instanceof byte[] elements) {
            bytes.put(offset, elements, first, count);
        } else {
            boolean[] elements = (boolean[]) row;
            for (int i = 0; i < count; i++) {
                bytes.put(offset + i, (byte) (elements[first + i] ? 1 : 0));
            }
        }
    }

    void get(int offset, Object row, int first, int count) {
        if (row instanceof float[] elements) {
            floats.get(offset / Float.BYTES, elements, first, count);
        } else if (row instanceof int[] elements) {
            ints.get(offset / Integer.BYTES, elements, first, count);
        } else if (row instanceof double[] elements) {
            doubles.get(offset / Double.BYTES, elements, first, count);
        } else if (row instanceof long[] elements) {
            longs.get(offset / Long.BYTES, elements, first, count);
        } else if (row instanceof short[] elements) {
            shorts.get(offset / Short.BYTES, elements, first, count);
        } else if (row instanceof char[] elements) {
            chars.get(offset / Character.BYTES, elements, first, count);
        } else if (row instanceof byte[] elements) {
            bytes.get(offset, elements, first, count);
        } else {
            boolean[] elements = (boolean[]) row;
            for (int i = 0; i < count; i++) {
                elements[first + i] = bytes.get(offset + i) != 0;
            }
        }
    }
}
