package io.merapi.spark;

import java.lang.reflect.Array;
import java.util.Iterator;
import org.apache.spark.api.java.function.Function;

/** A function's results for the arrays of one partition, each computed when it is asked for. */
final class ArrayResults<A, R> implements Iterator<R> {
    private final Iterator<A> arrays;
    private final Function<A, R> function;
    private long index;

    ArrayResults(Iterator<A> arrays, Function<A, R> function) {
        this.arrays = arrays;
        this.function = function;
    }

    @Override
    public boolean hasNext() {
        return arrays.hasNext();
    }

    @Override
    public R next() {
        A array = copy(arrays.next());
        index++;
        return Task.callOnDevice(() -> function.call(array));
    }

    @SuppressWarnings("unchecked")
    private A copy(A array) {
        if (array == null) {
            throw new IllegalArgumentException(Task.place("element", index)
                    + " is null, not a primitive array; filter the RDD first");
        }
        Class<?> element = array.getClass().getComponentType();
        if (element == null || !element.isPrimitive()) {
            throw new IllegalArgumentException(Task.place("element", index) + " is a " + array.getClass().getTypeName()
                    + ", not a primitive array such as float[]; pack the values into arrays with mapPartitions first");
        }
        int length = Array.getLength(array);
        Object copy = Array.newInstance(element, length);
        System.arraycopy(array, 0, copy, 0, length);
        return (A) copy;
    }
}
