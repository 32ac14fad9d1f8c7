package io.merapi.internal.algorithms;

/** An associative operator on the bits of one element type. */
interface Operator {
    long combine(long left, long right);

    long identity();

    /** Returns whether a value needs more than an int. */
    boolean isWide();
}
