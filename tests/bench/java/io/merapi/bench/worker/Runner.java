package io.merapi.bench.worker;

import io.merapi.bench.workloads.Workload;

/** One way to run workloads, one at a time. A failure is an unchecked exception. */
interface Runner {
    String deviceName();

    void open(Workload workload);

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
