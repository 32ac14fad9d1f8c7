package io.merapi.internal.algorithms;

import io.merapi.Device;
import io.merapi.Parallel.DoubleOperator;
import io.merapi.Parallel.DoubleTerm;
import io.merapi.Parallel.FloatOperator;
import io.merapi.Parallel.FloatTerm;
import io.merapi.Parallel.IntOperator;
import io.merapi.Parallel.IntTerm;
import io.merapi.Parallel.LongOperator;
import io.merapi.Parallel.LongTerm;

/** Folds terms in one pass over them. */
public enum Reduction {
    /** With an operator that uses only its operands, so that the host can combine the blocks. */
    BUILT_IN,
    /** With an operator that may read arrays, whose current contents may be only on the device. */
    CUSTOM;

    public int ofInts(Device device, int size, int identity, IntTerm term, IntOperator operator) {
        return (int) fold(device, size, term, new Terms.OfInt(term, operator, identity));
    }

    public long ofLongs(Device device, int size, long identity, LongTerm term, LongOperator operator) {
        return fold(device, size, term, new Terms.OfLong(term, operator, identity));
    }

    public float ofFloats(Device device, int size, float identity, FloatTerm term, FloatOperator operator) {
        return Float.intBitsToFloat((int) fold(device, size, term, new Terms.OfFloat(term, operator, identity)));
    }

    public double ofDoubles(Device device, int size, double identity, DoubleTerm term, DoubleOperator operator) {
        return Double.longBitsToDouble(fold(device, size, term, new Terms.OfDouble(term, operator, identity)));
    }

    long fold(Device device, int size, Object lambda, Terms terms) {
        return Steps.compute(device, lambda.getClass(),
                steps -> size == 0 ? terms.identity() : fold(steps, terms, Blocks.ofTree(steps, size, 1)));
    }

    private long fold(Steps steps, Terms terms, Blocks blocks) {
        if (blocks.count() > (this == CUSTOM && steps.isOpenCl() ? 1 : Folded.MAX_ON_HOST)) {
            return fold(steps, Folded.onDevice(steps, terms, blocks), blocks.above(steps));
        }
        return Tree.fold(terms, Fold.ofEach(steps, terms, blocks, new long[blocks.count()]));
    }
}
