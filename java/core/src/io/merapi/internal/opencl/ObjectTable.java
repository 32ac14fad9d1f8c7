package io.merapi.internal.opencl;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;

/**
 * Numbers the objects that go into a device heap by identity, from 1; null is 0. It is Java because JNI can neither
 * hash an object nor hold millions of references.
 */
final class ObjectTable {
    private static final int FIRST_CAPACITY = 32;
    private static final int NUMBER_BITS = 29;
    private static final int TYPE_BITS = 4;
    private static final int MAX_CAPACITY = 1 << NUMBER_BITS;
    private static final int MAX_GROWTH = 16;
    /** In the order of the native library's JavaType, whose 0 is void. */
    private static final Class<?>[] ROW_CLASSES = {null, boolean[].class, byte[].class, char[].class, short[].class,
        int[].class, long[].class, float[].class, double[].class};
    private static final int GOLDEN_RATIO = 0x9E3779B9;

    /** By number. The native library reads this field. */
    private Object[] objects = new Object[FIRST_CAPACITY];
    /** Open addressing, at most half full. Each holds a number, and part of a hash in the bits that those leave. */
    private int[] slots = new int[2 * FIRST_CAPACITY];
    private int count;
    private int recentType;
    /** Only keeps the JIT from dropping the loads of {@link #prefetch}. */
    private int prefetched;

    /**
     * Returns the object's number, which is the next free one if it is new. For a new primitive array, the bits above
     * hold its element type and then its length, so that the native library need not ask about each row.
     */
    long add(Object object) {
        return add(object, 1);
    }

    /** The same for {@code length} elements. */
    long[] addAll(Object[] elements, int from, int length) {
        long[] entries = new long[length];
        prefetch(elements, from, length);
        for (int i = 0; i < length; i++) {
            entries[i] = add(elements[from + i], elements.length - from - i);
        }
        return entries;
    }

    private long add(Object object, int expected) {
        if (object == null) {
            return 0;
        }
        if (count + 1 == objects.length) {
            grow(expected);
        }
        int hash = hashOf(object);
        int slot = slotOf(object, hash);
        if (slots[slot] != 0) {
            return numberAt(slot);
        }
        objects[++count] = object;
        fill(slot, hash, count);
        int type = rowTypeOf(object.getClass());
        return type == 0 ? count : ((long) Array.getLength(object) << TYPE_BITS | type) << NUMBER_BITS | count;
    }

    private int rowTypeOf(Class<?> type) {
        if (type != ROW_CLASSES[recentType]) {
            recentType = type.isArray() ? ROW_CLASSES.length - 1 : 0;
            while (recentType > 0 && type != ROW_CLASSES[recentType]) {
                recentType--;
            }
        }
        return recentType;
    }

    /** Returns 0 for an object that has not been added. */
    int find(Object object) {
        return object == null ? 0 : numberAt(slotOf(object, hashOf(object)));
    }

    /** Copies parts of primitive arrays to or from native memory. Each part is a RowPart of heap_rows.c. */
    void copyRows(ByteBuffer parts, ByteBuffer memory, boolean toMemory) {
        IntBuffer fields = parts.order(ByteOrder.nativeOrder()).asIntBuffer();
        RowMemory rows = new RowMemory(memory);
        while (fields.hasRemaining()) {
            Object row = objects[fields.get()];
            if (toMemory) {
                rows.put(fields.get(), row, fields.get(), fields.get());
            } else {
                rows.get(fields.get(), row, fields.get(), fields.get());
            }
        }
    }

    /** In a large table each slot is a cache miss, and only loads that nothing waits for overlap. */
    private void prefetch(Object[] elements, int from, int length) {
        int sum = 0;
        for (int i = from; i < from + length; i++) {
            sum += slots[homeOf(hashOf(elements[i]))];
        }
        prefetched = sum;
    }

    private static int hashOf(Object object) {
        return System.identityHashCode(object) * GOLDEN_RATIO;
    }

    private int homeOf(int hash) {
        return hash >>> Integer.numberOfLeadingZeros(slots.length - 1);
    }

    private int slotOf(Object object, int hash) {
        int slot = homeOf(hash);
        while (slots[slot] != 0 && !holds(slot, object, hash)) {
            slot = slot + 1 & slots.length - 1;
        }
        return slot;
    }

    private boolean holds(int slot, Object object, int hash) {
        return slots[slot] - numberAt(slot) == hash * objects.length && objects[numberAt(slot)] == object;
    }

    private int numberAt(int slot) {
        return slots[slot] & objects.length - 1;
    }

    private void fill(int slot, int hash, int number) {
        slots[slot] = hash * objects.length + number;
    }

    /** The expected objects may all be null or known, hence the limit on growth. */
    private void grow(int expected) {
        if (objects.length == MAX_CAPACITY) {
            throw new IllegalStateException("the kernel reaches more than " + count + " objects");
        }
        long wanted = Math.min(2 * Long.highestOneBit((long) count + expected), (long) MAX_GROWTH * objects.length);
        objects = Arrays.copyOf(objects, (int) Math.min(wanted, MAX_CAPACITY));
        slots = new int[2 * objects.length];
        for (int number = 1; number <= count; number++) {
            int hash = hashOf(objects[number]);
            fill(slotOf(null, hash), hash, number);
        }
    }
}
