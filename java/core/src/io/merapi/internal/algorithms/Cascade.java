package io.merapi.internal.algorithms;

/** Four levels of the {@link Tree}, fed from left to right with up to 4,096 nodes. */
final class Cascade {
    private final Operator operator;
    private int count;
    // The unfinished run of each level.
    private long ones;
    private long eights;
    private long sixtyFours;
    private long top;

    Cascade(Operator operator) {
        this.operator = operator;
        ones = operator.identity();
        eights = ones;
        sixtyFours = ones;
        top = ones;
    }

    void add(long node) {
        ones = operator.combine(ones, node);
        count++;
        if ((count & 7) == 0) {
            eights = operator.combine(eights, ones);
            ones = operator.identity();
            if ((count & 63) == 0) {
                sixtyFours = operator.combine(sixtyFours, eights);
                eights = ones;
                if ((count & 511) == 0) {
                    top = operator.combine(top, sixtyFours);
                    sixtyFours = ones;
                }
            }
        }
    }

    long total() {
        return operator.combine(top, operator.combine(sixtyFours, operator.combine(eights, ones)));
    }

    /** Returns what precedes the next node, given what precedes the first. */
    long beforeNext(long base) {
        long upper = operator.combine(operator.combine(base, top), sixtyFours);
        return operator.combine(operator.combine(upper, eights), ones);
    }
}
