package io.merapi.spark;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** The types of column that have a primitive array, by their names in SQL. */
enum NumberType {
    TINYINT(DataTypes.ByteType, "bytes", byte[]::new),
    SMALLINT(DataTypes.ShortType, "shorts", short[]::new),
    INT(DataTypes.IntegerType, "ints", int[]::new),
    BIGINT(DataTypes.LongType, "longs", long[]::new),
    FLOAT(DataTypes.FloatType, "floats", float[]::new),
    DOUBLE(DataTypes.DoubleType, "doubles", double[]::new);

    private final DataType sqlType;
    private final String accessor;
    private final IntFunction<Object> allocator;

    NumberType(DataType sqlType, String accessor, IntFunction<Object> allocator) {
        this.sqlType = sqlType;
        this.accessor = accessor;
        this.allocator = allocator;
    }

    static Optional<NumberType> of(DataType sqlType) {
        return Arrays.stream(values()).filter(type -> type.sqlType.equals(sqlType)).findFirst();
    }

    static String choices() {
        return Arrays.stream(values()).map(NumberType::name).collect(Collectors.joining(", "));
    }

    /** Returns the name of the method of {@link Batch} for this type. */
    String accessor() {
        return accessor;
    }

    Object newArray(int length) {
        return allocator.apply(length);
    }

    /** Unlike {@code java.lang.reflect.Array}, these two are compiled to plain accesses. */
    void set(Object array, int index, Object value) {
        switch (this) {
            case TINYINT -> ((byte[]) array)[index] = (Byte) value;
            case SMALLINT -> ((short[]) array)[index] = (Short) value;
            case INT -> ((int[]) array)[index] = (Integer) value;
            case BIGINT -> ((long[]) array)[index] = (Long) value;
            case FLOAT -> ((float[]) array)[index] = (Float) value;
            case DOUBLE -> ((double[]) array)[index] = (Double) value;
        }
    }

    Object get(Object array, int index) {
        return switch (this) {
            case TINYINT -> Byte.valueOf(((byte[]) array)[index]);
            case SMALLINT -> Short.valueOf(((short[]) array)[index]);
            case INT -> Integer.valueOf(((int[]) array)[index]);
            case BIGINT -> Long.valueOf(((long[]) array)[index]);
            case FLOAT -> Float.valueOf(((float[]) array)[index]);
            case DOUBLE -> Double.valueOf(((double[]) array)[index]);
        };
    }
}
