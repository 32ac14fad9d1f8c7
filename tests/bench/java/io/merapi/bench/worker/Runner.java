package io.merapi.bench.worker;

import io.merapi.bench.workloads.Grid;
import io.merapi.bench.workloads.Workload;
import java.util.List;

/** One way to run workloads, one at a time. A failure is an unchecked exception. */
interface Runner {
    String deviceName();

    void open(Workload workload);

    /** What may beat the usual group, if this runner is given its groups. */
    default List<Grid> otherGroups(Grid usual) {
        return List.of();
    }

    /** Takes the usual grid or one of the others. */
    default void use(Grid grid) {
    }

    /** Makes ready for runs in this mode. */
    default void enter(Mode mode) {
    }

    /** Returns the nanoseconds of one run. */
    long run(Mode mode);

    /** Takes the workload's arrays as they are now, if the runs work on a copy. */
    default void load(Mode mode) {
    }

    /** Brings the results into the workload's arrays, if the runs work on a copy. */
    default void store(Mode mode) {
    }

    default void close() {
    }
}
