package io.merapi.spark;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.api.java.function.VoidFunction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Numeric columns of a Dataset, from {@link MerapiSpark#columns}, to be worked on in batches. Immutable.
 *
 * <p>Both operations are lazy, like Spark's own. A null in one of the columns fails its task with an
 * {@link IllegalArgumentException} that names the column and the row; other columns may hold anything.
 */
public final class Columns {
    private static final int DEFAULT_BATCH_SIZE = 65_536;

    private final Dataset<Row> data;
    private final List<NumberColumn> inputs;
    private final int batchSize;

    Columns(Dataset<Row> data, List<String> names) {
        this.data = data;
        inputs = names.stream().distinct().map(this::input).toList();
        batchSize = DEFAULT_BATCH_SIZE;
    }

    private Columns(Columns columns, int batchSize) {
        data = columns.data;
        inputs = columns.inputs;
        this.batchSize = batchSize;
    }

    /**
     * Returns these columns with that many rows in a batch, in place of 65,536. A partition's last batch may have
     * fewer. Each task holds one batch's rows in the heap.
     *
     * @throws IllegalArgumentException if {@code rows} is not positive
     */
    public Columns withBatchSize(int rows) {
        if (rows < 1) {
            throw new IllegalArgumentException("a batch needs at least one row, not " + rows);
        }
        return new Columns(this, rows);
    }

    /**
     * Returns the Dataset's rows with new columns after all of their own.
     *
     * @param newColumns names and numeric types as in SQL, such as {@code "price DOUBLE, steps INT"}
     * @param function fills the new columns' arrays in each batch
     * @throws IllegalArgumentException if the new columns cannot be parsed, a name is taken, or a type is not one of
     *     those that {@link MerapiSpark#columns} takes
     */
    public Dataset<Row> append(String newColumns, VoidFunction<Batch> function) {
        requireNonNull(function, "function");
        StructType schema = data.schema();
        List<NumberColumn> outputs = new ArrayList<>();
        for (StructField field : parse(requireNonNull(newColumns, "newColumns"))) {
            if (positionsOf(field.name(), schema).length > 0) {
                throw new IllegalArgumentException("there is a column \"" + field.name()
                        + "\" already; give the new one another name");
            }
            outputs.add(new NumberColumn(field.name(), typeOf(field, "declare it as one of those"), schema.size()));
            schema = schema.add(field.name(), field.dataType(), false, field.metadata());
        }
        Layout layout = new Layout(inputs, outputs, batchSize);
        MapPartitionsFunction<Row, Row> lengthen = rows -> new LongerRows(rows, layout, function);
        return data.mapPartitions(lengthen, Encoders.row(schema));
    }

    /** Returns one value for each batch, such as a partial sum. Only the chosen columns are read. */
    public <R> Dataset<R> map(MapFunction<Batch, R> function, Encoder<R> encoder) {
        requireNonNull(function, "function");
        requireNonNull(encoder, "encoder");
        List<NumberColumn> selected = IntStream.range(0, inputs.size())
                .mapToObj(index -> new NumberColumn(inputs.get(index).name(), inputs.get(index).type(), index))
                .toList();
        Layout layout = new Layout(selected, List.of(), batchSize);
        MapPartitionsFunction<Row, R> results = rows -> new BatchResults<>(new BatchReader(rows, layout), function);
        return data.select(inputs.stream().map(input -> quoted(input.name())).toArray(Column[]::new))
                .mapPartitions(results, encoder);
    }

    private NumberColumn input(String name) {
        StructType schema = data.schema();
        int[] positions = positionsOf(name, schema);
        if (positions.length == 0) {
            throw new IllegalArgumentException("the Dataset has no column \"" + name + "\", only "
                    + Arrays.toString(schema.fieldNames()));
        }
        if (positions.length > 1) {
            throw new IllegalArgumentException("the Dataset has " + positions.length + " columns \"" + name
                    + "\"; rename or drop all but one");
        }
        NumberType type = typeOf(schema.fields()[positions[0]], "select numbers from it or cast it first");
        return new NumberColumn(name, type, positions[0]);
    }

    private int[] positionsOf(String name, StructType schema) {
        boolean exact = Boolean.parseBoolean(data.sparkSession().conf().get("spark.sql.caseSensitive").strip());
        String[] names = schema.fieldNames();
        return IntStream.range(0, names.length)
                .filter(position -> exact ? names[position].equals(name) : names[position].equalsIgnoreCase(name))
                .toArray();
    }

    private static NumberType typeOf(StructField field, String cure) {
        return NumberType.of(field.dataType()).orElseThrow(() -> new IllegalArgumentException("column \""
                + field.name() + "\" is " + field.dataType().sql() + ", but a batch holds only " + NumberType.choices()
                + "; " + cure));
    }

    private static StructField[] parse(String columns) {
        try {
            return StructType.fromDDL(columns).fields();
        } catch (Exception e) { // Spark's ParseException is checked, but not declared
            throw new IllegalArgumentException("\"" + columns
                    + "\" is no list of new columns such as \"price DOUBLE, steps INT\"", e);
        }
    }

    /** Keeps a dot from meaning a nested field. */
    private static Column quoted(String name) {
        return functions.col("`" + name.replace("`", "``") + "`");
    }
}
