package io.merapi.internal.algorithms;

/**
 * One pass of the radix sort, which moves keys and their values into the order of one byte.
 *
 * @param values null if there are none, like movedValues
 * @param table for each digit and within that each block: first how many keys there are, then where they go
 */
record SortPass(Blocks blocks, int shift, int[] table, int[] values, int[] movedValues) {
    static final int DIGIT_BITS = 8;
    static final int DIGITS = 1 << DIGIT_BITS;

    int digit(long sortKey) {
        return (int) (sortKey >>> shift) & (DIGITS - 1);
    }
}
