package io.merapi.spark;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.sql.Row;

/** Cuts one partition into batches. It holds the rows of only one at a time. */
final class BatchReader {
    private final Iterator<Row> partition;
    private final Layout layout;
    private final List<Row> rows = new ArrayList<>();
    private long rowsBefore;

    BatchReader(Iterator<Row> partition, Layout layout) {
        this.partition = partition;
        this.layout = layout;
    }

    boolean hasNext() {
        return partition.hasNext();
    }

    Batch next() {
        rowsBefore += rows.size();
        rows.clear();
        while (rows.size() < layout.batchSize() && partition.hasNext()) {
            rows.add(partition.next());
        }
        if (rows.isEmpty()) {
            throw new NoSuchElementException();
        }
        Batch batch = new Batch(rows.size(), layout.columns());
        for (int index = 0; index < rows.size(); index++) {
            unpack(index, batch);
        }
        return batch;
    }

    /** Returns a row of the latest batch. */
    Row row(int index) {
        return rows.get(index);
    }

    private void unpack(int index, Batch batch) {
        Row row = rows.get(index);
        for (int input = 0; input < layout.inputs().size(); input++) {
            NumberColumn column = layout.inputs().get(input);
            Object value = row.get(column.position());
            if (value == null) {
                throw new IllegalArgumentException("column \"" + column.name() + "\" is null in "
                        + Task.place("row", rowsBefore + index) + ", and a primitive array cannot hold that;"
                        + " use na().drop or na().fill on the Dataset first");
            }
            column.type().set(batch.array(input), index, value);
        }
    }
}
