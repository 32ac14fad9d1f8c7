package io.merapi.internal.algorithms;

import io.merapi.WorkItem;
import io.merapi.internal.Workspace;

/** An array of one of the four element types, read and written as bits. */
interface Column extends Sink {
    long get(int index);

    /** Returns a number whose bytes, taken as unsigned, order these bits as {@code Arrays.sort} does. */
    long sortKey(long bits);

    boolean isWide();

    Object array();

    /** Returns a column of this type with undefined contents. */
    Column scratch(Workspace space, int length);

    /** Returns the group's next local array. */
    static Column local(boolean wide, int length) {
        WorkItem item = WorkItem.current();
        return wide ? new OfLong(item.localLongs(length)) : new OfInt(item.localInts(length));
    }

    record OfInt(int[] array) implements Column {
        @Override
        public long get(int index) {
            return array[index];
        }

        @Override
        public void set(int index, long bits) {
            array[index] = (int) bits;
        }

        @Override
        public long sortKey(long bits) {
            return (int) bits ^ Integer.MIN_VALUE;
        }

        @Override
        public boolean isWide() {
            return false;
        }

        @Override
        public Column scratch(Workspace space, int length) {
            return new OfInt(space.ints(length));
        }
    }

    record OfLong(long[] array) implements Column {
        @Override
        public long get(int index) {
            return array[index];
        }

        @Override
        public void set(int index, long bits) {
            array[index] = bits;
        }

        @Override
        public long sortKey(long bits) {
            return bits ^ Long.MIN_VALUE;
        }

        @Override
        public boolean isWide() {
            return true;
        }

        @Override
        public Column scratch(Workspace space, int length) {
            return new OfLong(space.longs(length));
        }
    }

    record OfFloat(float[] array) implements Column {
        @Override
        public long get(int index) {
            return Float.floatToRawIntBits(array[index]);
        }

        @Override
        public void set(int index, long bits) {
            array[index] = Float.intBitsToFloat((int) bits);
        }

        @Override
        public long sortKey(long bits) {
            int word = (int) bits;
            boolean isNaN = (word & Integer.MAX_VALUE) > Float.floatToRawIntBits(Float.POSITIVE_INFINITY);
            return isNaN ? -1 : word ^ (word >> 31 | Integer.MIN_VALUE);
        }

        @Override
        public boolean isWide() {
            return false;
        }

        @Override
        public Column scratch(Workspace space, int length) {
            return new OfFloat(space.floats(length));
        }
    }

    record OfDouble(double[] array) implements Column {
        @Override
        public long get(int index) {
            return Double.doubleToRawLongBits(array[index]);
        }

        @Override
        public void set(int index, long bits) {
            array[index] = Double.longBitsToDouble(bits);
        }

        @Override
        public long sortKey(long bits) {
            boolean isNaN = (bits & Long.MAX_VALUE) > Double.doubleToRawLongBits(Double.POSITIVE_INFINITY);
            return isNaN ? -1 : bits ^ (bits >> 63 | Long.MIN_VALUE);
        }

        @Override
        public boolean isWide() {
            return true;
        }

        @Override
        public Column scratch(Workspace space, int length) {
            return new OfDouble(space.doubles(length));
        }
    }
}
