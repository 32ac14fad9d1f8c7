package io.merapi.language.random.indices;

/** The elements of any of a body's primitive arrays, as longs. A float is its bits. */
final class Elements {
    private Elements() {
    }

    static long load(Object array, int index) {
        if (array instanceof int[] ints) {
            return ints[index];
        } else if (array instanceof float[] floats) {
            return Float.floatToRawIntBits(floats[index]);
        } else if (array instanceof short[] shorts) {
            return shorts[index];
        }
        return array instanceof byte[] bytes ? bytes[index] : ((long[]) array)[index];
    }

    static void store(Object array, int index, long value) {
        if (array instanceof int[] ints) {
            ints[index] = (int) value;
        } else if (array instanceof float[] floats) {
            floats[index] = Float.intBitsToFloat((int) value);
        } else if (array instanceof short[] shorts) {
            shorts[index] = (short) value;
        } else if (array instanceof byte[] bytes) {
            bytes[index] = (byte) value;
        } else {
            ((long[]) array)[index] = value;
        }
    }

    static String text(Object array, long value) {
        return array instanceof float[] ? String.valueOf(Float.intBitsToFloat((int) value)) : String.valueOf(value);
    }
}
