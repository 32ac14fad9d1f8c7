package io.merapi.spark;

import java.util.Iterator;
import org.apache.spark.api.java.function.VoidFunction;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;

/** The rows of one partition with their new columns, which are computed a batch at a time. */
final class LongerRows implements Iterator<Row> {
    private final Layout layout;
    private final BatchReader reader;
    private final Iterator<Batch> computed;
    private Batch batch;
    private int index;

    LongerRows(Iterator<Row> partition, Layout layout, VoidFunction<Batch> function) {
        this.layout = layout;
        reader = new BatchReader(partition, layout);
        computed = new BatchResults<>(reader, next -> {
            function.call(next);
            return next;
        });
    }

    @Override
    public boolean hasNext() {
        return batch != null || computed.hasNext();
    }

    @Override
    public Row next() {
        if (batch == null) {
            batch = computed.next();
            index = 0;
        }
        Row row = lengthen(reader.row(index));
        if (++index == batch.size()) {
            batch = null;
        }
        return row;
    }

    private Row lengthen(Row row) {
        Object[] values = new Object[row.size() + layout.outputs().size()];
        for (int position = 0; position < row.size(); position++) {
            values[position] = row.get(position);
        }
        int array = layout.inputs().size();
        for (NumberColumn column : layout.outputs()) {
            values[column.position()] = column.type().get(batch.array(array++), index);
        }
        return RowFactory.create(values);
    }
}
