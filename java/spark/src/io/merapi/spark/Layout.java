package io.merapi.spark;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/**
 * How a task makes batches of rows.
 *
 * @param inputs the columns that are read from each row
 * @param outputs the columns that are put after each row's own
 */
record Layout(List<NumberColumn> inputs, List<NumberColumn> outputs, int batchSize) implements Serializable {
    /** Returns the columns of a batch, the inputs first. */
    List<NumberColumn> columns() {
        return Stream.concat(inputs.stream(), outputs.stream()).toList();
    }
}
