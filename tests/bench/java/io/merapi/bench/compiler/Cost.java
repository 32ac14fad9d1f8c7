package io.merapi.bench.compiler;

import io.merapi.Device;

/** One row of the compiler table. */
interface Cost {
    /** Times and checks it, and throws IllegalStateException if a result is wrong or came from another device. */
    Row measure(Device device);

    /** Medians in milliseconds. The peer is what Merapi is compared with; its time is NaN if there is none. */
    record Row(String size, double firstMs, double merapiMs, double kernelMs, String peer, double peerMs) {
    }
}
