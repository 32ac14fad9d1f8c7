package io.merapi.bench.workloads;

/**
 * A {@code float[]}, {@code int[]} or {@code float[][]}, and which ways it must move. A slice by hand moves
 * {@code stride} elements for each index of the range's last dimension; with a stride of 0 the array moves whole.
 */
public record Operand(Object array, boolean goesUp, boolean comesDown, int stride) {
    static Operand in(Object array, int stride) {
        return new Operand(array, true, false, stride);
    }

    static Operand out(Object array, int stride) {
        return new Operand(array, false, true, stride);
    }

    static Operand inOut(Object array, int stride) {
        return new Operand(array, true, true, stride);
    }

    public boolean isNested() {
        return array instanceof float[][];
    }

    /** Every element has four. */
    public long bytes() {
        if (array instanceof float[][] rows) {
            return 4L * rows.length * rows[0].length;
        }
        return 4L * (array instanceof int[] ints ? ints.length : ((float[]) array).length);
    }
}
