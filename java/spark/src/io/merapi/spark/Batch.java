package io.merapi.spark;

import java.util.List;

/**
 * Consecutive rows of one partition, as an array for each column. A batch is never empty, and each array has
 * {@link #size()} elements. The arrays are the batch's own: changing that of a chosen column does not change the
 * Dataset. That of a new column starts zeroed.
 *
 * <p>Take the arrays before a launch, and let the lambda or kernel capture those and not the batch. Each method takes a
 * name as it was given to {@link MerapiSpark#columns} or {@link Columns#append}, and throws
 * {@link IllegalArgumentException} for any other name, or if the column is of another type.
 */
public final class Batch {
    private final int size;
    private final List<NumberColumn> columns;
    private final Object[] arrays;

    Batch(int size, List<NumberColumn> columns) {
        this.size = size;
        this.columns = columns;
        arrays = columns.stream().map(column -> column.type().newArray(size)).toArray();
    }

    /** Returns the number of rows. */
    public int size() {
        return size;
    }

    /** Returns a {@code TINYINT} column. */
    public byte[] bytes(String name) {
        return (byte[]) array(name, NumberType.TINYINT);
    }

    /** Returns a {@code SMALLINT} column. */
    public short[] shorts(String name) {
        return (short[]) array(name, NumberType.SMALLINT);
    }

    /** Returns an {@code INT} column. */
    public int[] ints(String name) {
        return (int[]) array(name, NumberType.INT);
    }

    /** Returns a {@code BIGINT} column. */
    public long[] longs(String name) {
        return (long[]) array(name, NumberType.BIGINT);
    }

    /** Returns a {@code FLOAT} column. */
    public float[] floats(String name) {
        return (float[]) array(name, NumberType.FLOAT);
    }

    /** Returns a {@code DOUBLE} column. */
    public double[] doubles(String name) {
        return (double[]) array(name, NumberType.DOUBLE);
    }

    /** Takes an index into the list of columns. */
    Object array(int column) {
        return arrays[column];
    }

    private Object array(String name, NumberType wanted) {
        List<String> names = columns.stream().map(NumberColumn::name).toList();
        int column = names.indexOf(name);
        if (column < 0) {
            throw new IllegalArgumentException("the batch has no column \"" + name + "\", only " + names
                    + "; name it in MerapiSpark.columns");
        }
        NumberType type = columns.get(column).type();
        if (type != wanted) {
            throw new IllegalArgumentException("column \"" + name + "\" is " + type + ", not " + wanted + "; call "
                    + type.accessor() + " instead of " + wanted.accessor() + ", or make the column " + wanted);
        }
        return arrays[column];
    }
}
