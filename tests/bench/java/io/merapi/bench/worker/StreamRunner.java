package io.merapi.bench.worker;

import io.merapi.bench.workloads.Workload;

/** Parallel streams on the common pool. */
final class StreamRunner implements Runner {
    private Workload workload;

    @Override
    public String deviceName() {
        return Worker.THREADS;
    }

    @Override
    public void open(Workload opened) {
        workload = opened;
    }

    @Override
    public long run(Mode mode) {
        long began = System.nanoTime();
        workload.runAsStream();
        return System.nanoTime() - began;
    }

    @Override
    public void close() {
        workload = null;
    }
}
