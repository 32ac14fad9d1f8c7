package io.merapi.bench;

import io.merapi.bench.workloads.Case;
import java.util.Map;

/** A workload's medians in milliseconds, for the columns that have one. */
record Times(Case kind, String size, Map<Column, Double> milliseconds) {
    /** NaN if there is none. */
    double of(Column column) {
        return milliseconds.getOrDefault(column, Double.NaN);
    }
}
