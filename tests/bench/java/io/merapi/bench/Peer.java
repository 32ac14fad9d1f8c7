package io.merapi.bench;

/** Who runs a workload. Each has a JVM of its own. */
enum Peer {
    MERAPI("Merapi"),
    /** Reports the time of its kernels, from enqueue to finish. It is chosen with Merapi. */
    UNSLICED_MERAPI("Merapi without slices"),
    APARAPI("Aparapi"),
    HAND("OpenCL by hand"),
    STREAM("the stream");

    final String title;

    Peer(String title) {
        this.title = title;
    }
}
