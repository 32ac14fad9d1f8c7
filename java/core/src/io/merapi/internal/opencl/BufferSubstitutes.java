package io.merapi.internal.opencl;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ReadOnlyBufferException;
import java.nio.ShortBuffer;

/**
 * What the compiler inlines in place of a buffer's absolute {@code get} and {@code put} methods, so that they become
 * accesses to an array. It finds them by name. They never run in Java.
 */
final class BufferSubstitutes {
    private BufferSubstitutes() {
    }

    static byte get(ByteBuffer buffer, int index) {
        BufferView view = BufferSurvey.view(buffer);
        byte[] bytes = (byte[]) view.memory;
        return bytes[place(view, index, bytes.length, 1)];
    }

    static ByteBuffer put(ByteBuffer buffer, int index, byte value) {
        BufferView view = writable(buffer);
        byte[] bytes = (byte[]) view.writable;
        bytes[place(view, index, bytes.length, 1)] = value;
        return buffer;
    }

    static char get(CharBuffer buffer, int index) {
        BufferView view = BufferSurvey.view(buffer);
        if (view.memory instanceof char[] elements) {
            return ordered(view, elements[place(view, index, elements.length, 1)]);
        }
        return ordered(view, (char) loadShort(view, byteOf(view, index, Character.BYTES)));
    }

    static CharBuffer put(CharBuffer buffer, int index, char value) {
        BufferView view = writable(buffer);
        if (view.writable instanceof char[] elements) {
            elements[place(view, index, elements.length, 1)] = ordered(view, value);
        } else {
            storeShort(view, byteOf(view, index, Character.BYTES), (short) ordered(view, value));
        }
        return buffer;
    }

    static short get(ShortBuffer buffer, int index) {
        BufferView view = BufferSurvey.view(buffer);
        if (view.memory instanceof short[] elements) {
            return ordered(view, elements[place(view, index, elements.length, 1)]);
        }
        return ordered(view, loadShort(view, byteOf(view, index, Short.BYTES)));
    }

    static ShortBuffer put(ShortBuffer buffer, int index, short value) {
        BufferView view = writable(buffer);
        if (view.writable instanceof short[] elements) {
            elements[place(view, index, elements.length, 1)] = ordered(view, value);
        } else {
            storeShort(view, byteOf(view, index, Short.BYTES), ordered(view, value));
        }
        return buffer;
    }

    static int get(IntBuffer buffer, int index) {
        BufferView view = BufferSurvey.view(buffer);
        if (view.memory instanceof int[] elements) {
            return ordered(view, elements[place(view, index, elements.length, 1)]);
        }
        return ordered(view, loadInt(view, byteOf(view, index, Integer.BYTES)));
    }

    static IntBuffer put(IntBuffer buffer, int index, int value) {
        BufferView view = writable(buffer);
        if (view.writable instanceof int[] elements) {
            elements[place(view, index, elements.length, 1)] = ordered(view, value);
        } else {
            storeInt(view, byteOf(view, index, Integer.BYTES), ordered(view, value));
        }
        return buffer;
    }

    static long get(LongBuffer buffer, int index) {
        BufferView view = BufferSurvey.view(buffer);
        if (view.memory instanceof long[] elements) {
            return ordered(view, elements[place(view, index, elements.length, 1)]);
        }
        return ordered(view, loadLong(view, byteOf(view, index, Long.BYTES)));
    }

    static LongBuffer put(LongBuffer buffer, int index, long value) {
        BufferView view = writable(buffer);
        if (view.writable instanceof long[] elements) {
            elements[place(view, index, elements.length, 1)] = ordered(view, value);
        } else {
            storeLong(view, byteOf(view, index, Long.BYTES), ordered(view, value));
        }
        return buffer;
    }

    static float get(FloatBuffer buffer, int index) {
        BufferView view = BufferSurvey.view(buffer);
        if (view.memory instanceof float[] elements) {
            return ordered(view, elements[place(view, index, elements.length, 1)]);
        }
        return ordered(view, Float.intBitsToFloat(loadInt(view, byteOf(view, index, Float.BYTES))));
    }

    static FloatBuffer put(FloatBuffer buffer, int index, float value) {
        BufferView view = writable(buffer);
        if (view.writable instanceof float[] elements) {
            elements[place(view, index, elements.length, 1)] = ordered(view, value);
        } else {
            storeInt(view, byteOf(view, index, Float.BYTES), Float.floatToRawIntBits(ordered(view, value)));
        }
        return buffer;
    }

    static double get(DoubleBuffer buffer, int index) {
        BufferView view = BufferSurvey.view(buffer);
        if (view.memory instanceof double[] elements) {
            return ordered(view, elements[place(view, index, elements.length, 1)]);
        }
        return ordered(view, Double.longBitsToDouble(loadLong(view, byteOf(view, index, Double.BYTES))));
    }

    static DoubleBuffer put(DoubleBuffer buffer, int index, double value) {
        BufferView view = writable(buffer);
        if (view.writable instanceof double[] elements) {
            elements[place(view, index, elements.length, 1)] = ordered(view, value);
        } else {
            storeLong(view, byteOf(view, index, Double.BYTES), Double.doubleToRawLongBits(ordered(view, value)));
        }
        return buffer;
    }

    static char getChar(ByteBuffer buffer, int index) {
        BufferView view = BufferSurvey.view(buffer);
        return ordered(view, (char) loadShort(view, firstOf(view, index, Character.BYTES)));
    }

    static ByteBuffer putChar(ByteBuffer buffer, int index, char value) {
        BufferView view = writable(buffer);
        storeShort(view, firstOf(view, index, Character.BYTES), (short) ordered(view, value));
        return buffer;
    }

    static short getShort(ByteBuffer buffer, int index) {
        BufferView view = BufferSurvey.view(buffer);
        return ordered(view, loadShort(view, firstOf(view, index, Short.BYTES)));
    }

    static ByteBuffer putShort(ByteBuffer buffer, int index, short value) {
        BufferView view = writable(buffer);
        storeShort(view, firstOf(view, index, Short.BYTES), ordered(view, value));
        return buffer;
    }

    static int getInt(ByteBuffer buffer, int index) {
        BufferView view = BufferSurvey.view(buffer);
        return ordered(view, loadInt(view, firstOf(view, index, Integer.BYTES)));
    }

    static ByteBuffer putInt(ByteBuffer buffer, int index, int value) {
        BufferView view = writable(buffer);
        storeInt(view, firstOf(view, index, Integer.BYTES), ordered(view, value));
        return buffer;
    }

    static long getLong(ByteBuffer buffer, int index) {
        BufferView view = BufferSurvey.view(buffer);
        return ordered(view, loadLong(view, firstOf(view, index, Long.BYTES)));
    }

    static ByteBuffer putLong(ByteBuffer buffer, int index, long value) {
        BufferView view = writable(buffer);
        storeLong(view, firstOf(view, index, Long.BYTES), ordered(view, value));
        return buffer;
    }

    static float getFloat(ByteBuffer buffer, int index) {
        BufferView view = BufferSurvey.view(buffer);
        return ordered(view, Float.intBitsToFloat(loadInt(view, firstOf(view, index, Float.BYTES))));
    }

    static ByteBuffer putFloat(ByteBuffer buffer, int index, float value) {
        BufferView view = writable(buffer);
        storeInt(view, firstOf(view, index, Float.BYTES), Float.floatToRawIntBits(ordered(view, value)));
        return buffer;
    }

    static double getDouble(ByteBuffer buffer, int index) {
        BufferView view = BufferSurvey.view(buffer);
        return ordered(view, Double.longBitsToDouble(loadLong(view, firstOf(view, index, Double.BYTES))));
    }

    static ByteBuffer putDouble(ByteBuffer buffer, int index, double value) {
        BufferView view = writable(buffer);
        storeLong(view, firstOf(view, index, Double.BYTES), Double.doubleToRawLongBits(ordered(view, value)));
        return buffer;
    }

    /** An intrinsic: a check like an array's, which throws what buffers throw. */
    private static native int checkIndex(int index, int limit);

    private static BufferView writable(Buffer buffer) {
        BufferView view = BufferSurvey.view(buffer);
        if (view.writable == null) {
            throw new ReadOnlyBufferException();
        }
        return view;
    }

    /** The first of some elements of the buffer, in memory of the same type. */
    private static int place(BufferView view, int index, int length, int count) {
        if (view.window == null) {
            return checkIndex(index, starts(length, count));
        }
        return view.window.offset() + checkIndex(index, starts(view.window.limit(), count));
    }

    private static int starts(int limit, int count) {
        return count == 1 ? limit : Math.max(0, limit - count + 1);
    }

    /** The first byte of a value in a byte buffer. */
    private static int firstOf(BufferView view, int index, int size) {
        return place(view, index, ((byte[]) view.memory).length, size);
    }

    /** The first byte of an element of a buffer whose memory is bytes. */
    private static int byteOf(BufferView view, int index, int size) {
        return view.window.offset() + checkIndex(index, view.window.limit()) * size;
    }

    private static short loadShort(BufferView view, int at) {
        byte[] bytes = (byte[]) view.memory;
        return (short) (bytes[at] & 0xFF | bytes[at + 1] << Byte.SIZE);
    }

    private static int loadInt(BufferView view, int at) {
        return loadShort(view, at) & 0xFFFF | loadShort(view, at + Short.BYTES) << Short.SIZE;
    }

    private static long loadLong(BufferView view, int at) {
        return loadInt(view, at) & 0xFFFF_FFFFL | (long) loadInt(view, at + Integer.BYTES) << Integer.SIZE;
    }

    private static void storeShort(BufferView view, int at, short value) {
        byte[] bytes = (byte[]) view.writable;
        bytes[at] = (byte) value;
        bytes[at + 1] = (byte) (value >> Byte.SIZE);
    }

    private static void storeInt(BufferView view, int at, int value) {
        storeShort(view, at, (short) value);
        storeShort(view, at + Short.BYTES, (short) (value >> Short.SIZE));
    }

    private static void storeLong(BufferView view, int at, long value) {
        storeInt(view, at, (int) value);
        storeInt(view, at + Integer.BYTES, (int) (value >> Integer.SIZE));
    }

    /** Hosts and devices are little-endian. */
    private static boolean isSwapped(BufferView view) {
        return view.order == ByteOrder.BIG_ENDIAN;
    }

    private static char ordered(BufferView view, char value) {
        return isSwapped(view) ? Character.reverseBytes(value) : value;
    }

    private static short ordered(BufferView view, short value) {
        return isSwapped(view) ? Short.reverseBytes(value) : value;
    }

    private static int ordered(BufferView view, int value) {
        return isSwapped(view) ? Integer.reverseBytes(value) : value;
    }

    private static long ordered(BufferView view, long value) {
        return isSwapped(view) ? Long.reverseBytes(value) : value;
    }

    private static float ordered(BufferView view, float value) {
        return isSwapped(view) ? Float.intBitsToFloat(Integer.reverseBytes(Float.floatToRawIntBits(value))) : value;
    }

    private static double ordered(BufferView view, double value) {
        return isSwapped(view) ? Double.longBitsToDouble(Long.reverseBytes(Double.doubleToRawLongBits(value))) : value;
    }
}
