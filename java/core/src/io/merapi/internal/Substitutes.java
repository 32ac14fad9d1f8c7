package io.merapi.internal;

/**
 * Plain Java that the compiler uses in place of JDK methods that are native or reach into the JVM. Each throws what
 * the original throws. The compiler finds them by name, and leaves their frames out of stack traces.
 */
final class Substitutes {
    private Substitutes() {
    }

    /** The JDK's tests the signs with an exclusive or, which hides that the result is a valid index. */
    static int floorMod(int dividend, int divisor) {
        int rest = dividend % divisor;
        if (divisor > 0) {
            return rest < 0 ? rest + divisor : rest;
        }
        return rest > 0 ? rest + divisor : rest;
    }

    /** For each kernel the compiler keeps only the branch that its arrays can take. */
    static void arraycopy(Object source, int from, Object target, int to, int count) {
        if (source == null || target == null) {
            throw new NullPointerException();
        }
        if (source instanceof boolean[] in && target instanceof boolean[] out) {
            checkCopy("boolean", in.length, from, out.length, to, count);
            for (int k = 0; k < count; k++) {
                out[to + nth(k, from, to, count)] = in[from + nth(k, from, to, count)];
            }
        } else if (source instanceof byte[] in && target instanceof byte[] out) {
            checkCopy("byte", in.length, from, out.length, to, count);
            for (int k = 0; k < count; k++) {
                out[to + nth(k, from, to, count)] = in[from + nth(k, from, to, count)];
            }
        } else if (source instanceof char[] in && target instanceof char[] out) {
            checkCopy("char", in.length, from, out.length, to, count);
            for (int k = 0; k < count; k++) {
                out[to + nth(k, from, to, count)] = in[from + nth(k, from, to, count)];
            }
        } else if (source instanceof short[] in && target instanceof short[] out) {
            checkCopy("short", in.length, from, out.length, to, count);
            for (int k = 0; k < count; k++) {
                out[to + nth(k, from, to, count)] = in[from + nth(k, from, to, count)];
            }
        } else if (source instanceof int[] in && target instanceof int[] out) {
            checkCopy("int", in.length, from, out.length, to, count);
            for (int k = 0; k < count; k++) {
                out[to + nth(k, from, to, count)] = in[from + nth(k, from, to, count)];
            }
        } else if (source instanceof long[] in && target instanceof long[] out) {
            checkCopy("long", in.length, from, out.length, to, count);
            for (int k = 0; k < count; k++) {
                out[to + nth(k, from, to, count)] = in[from + nth(k, from, to, count)];
            }
        } else if (source instanceof float[] in && target instanceof float[] out) {
            checkCopy("float", in.length, from, out.length, to, count);
            for (int k = 0; k < count; k++) {
                out[to + nth(k, from, to, count)] = in[from + nth(k, from, to, count)];
            }
        } else if (source instanceof double[] in && target instanceof double[] out) {
            checkCopy("double", in.length, from, out.length, to, count);
            for (int k = 0; k < count; k++) {
                out[to + nth(k, from, to, count)] = in[from + nth(k, from, to, count)];
            }
        } else if (source instanceof Object[] in && target instanceof Object[] out) {
            checkCopy("object array", in.length, from, out.length, to, count);
            for (int k = 0; k < count; k++) {
                int offset = in == out && from < to ? count - 1 - k : k;
                out[to + offset] = in[from + offset];
            }
        } else {
            throw new ArrayStoreException("arraycopy: type mismatch");
        }
    }

    /** The offset to copy at step k, so that an overlapping copy reads each element before it changes. */
    private static int nth(int k, int from, int to, int count) {
        return from < to ? count - 1 - k : k;
    }

    private static void checkCopy(String type, int sourceLength, int from, int targetLength, int to, int count) {
        if (from < 0 || to < 0) {
            throw outOfBounds(from < 0 ? "source" : "destination", from < 0 ? from : to, type,
                    from < 0 ? sourceLength : targetLength);
        }
        if (count < 0) {
            throw new ArrayIndexOutOfBoundsException("arraycopy: length " + count + " is negative");
        }
        if (count > sourceLength - from) {
            throw outOfBounds("last source", (long) from + count, type, sourceLength);
        }
        if (count > targetLength - to) {
            throw outOfBounds("last destination", (long) to + count, type, targetLength);
        }
    }

    private static RuntimeException outOfBounds(String which, long index, String type, int length) {
        return new ArrayIndexOutOfBoundsException(
                "arraycopy: " + which + " index " + index + " out of bounds for " + type + "[" + length + "]");
    }

    static Object clone(boolean[] source) {
        boolean[] copy = new boolean[source.length];
        for (int k = 0; k < copy.length; k++) {
            copy[k] = source[k];
        }
        return copy;
    }

    static Object clone(byte[] source) {
        byte[] copy = new byte[source.length];
        for (int k = 0; k < copy.length; k++) {
            copy[k] = source[k];
        }
        return copy;
    }

    static Object clone(char[] source) {
        char[] copy = new char[source.length];
        for (int k = 0; k < copy.length; k++) {
            copy[k] = source[k];
        }
        return copy;
    }

    static Object clone(short[] source) {
        short[] copy = new short[source.length];
        for (int k = 0; k < copy.length; k++) {
            copy[k] = source[k];
        }
        return copy;
    }

    static Object clone(int[] source) {
        int[] copy = new int[source.length];
        for (int k = 0; k < copy.length; k++) {
            copy[k] = source[k];
        }
        return copy;
    }

    static Object clone(long[] source) {
        long[] copy = new long[source.length];
        for (int k = 0; k < copy.length; k++) {
            copy[k] = source[k];
        }
        return copy;
    }

    static Object clone(float[] source) {
        float[] copy = new float[source.length];
        for (int k = 0; k < copy.length; k++) {
            copy[k] = source[k];
        }
        return copy;
    }

    static Object clone(double[] source) {
        double[] copy = new double[source.length];
        for (int k = 0; k < copy.length; k++) {
            copy[k] = source[k];
        }
        return copy;
    }

    static int checkIndex(int index, int length) {
        return (int) checkIndex((long) index, length);
    }

    static int checkFromToIndex(int from, int to, int length) {
        return (int) checkFromToIndex((long) from, to, length);
    }

    static int checkFromIndexSize(int from, int size, int length) {
        return (int) checkFromIndexSize((long) from, size, length);
    }

    static long checkIndex(long index, long length) {
        if (index < 0 || index >= length) {
            throw new IndexOutOfBoundsException("Index " + index + " out of bounds for length " + length);
        }
        return index;
    }

    static long checkFromToIndex(long from, long to, long length) {
        if (from < 0 || from > to || to > length) {
            throw new IndexOutOfBoundsException("Range [" + from + ", " + to + ") out of bounds for length " + length);
        }
        return from;
    }

    static long checkFromIndexSize(long from, long size, long length) {
        if ((length | from | size) < 0 || size > length - from) {
            throw new IndexOutOfBoundsException(
                    "Range [" + from + ", " + from + " + " + size + ") out of bounds for length " + length);
        }
        return from;
    }

    /** Without the original's test of identity, which a box made on a device does not have. */
    static boolean equals(Object one, Object other) {
        return one == null ? other == null : one.equals(other);
    }

    /** A constant label of a pattern switch. */
    static boolean matchesLabel(Object target, int label) {
        return target instanceof Number number ? number.intValue() == label
                : target instanceof Character character && character.charValue() == label;
    }
}
