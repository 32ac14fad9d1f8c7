package io.merapi.internal.algorithms;

/** Takes one result for each index. */
interface Sink {
    void set(int index, long bits);
}
