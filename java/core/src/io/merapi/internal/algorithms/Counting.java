package io.merapi.internal.algorithms;

/** The addition of ints. */
interface Counting extends Operator {
    @Override
    default long combine(long left, long right) {
        return (int) left + (int) right;
    }

    @Override
    default long identity() {
        return 0;
    }

    @Override
    default boolean isWide() {
        return false;
    }
}
