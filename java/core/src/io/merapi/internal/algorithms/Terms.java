package io.merapi.internal.algorithms;

import static java.util.Objects.requireNonNull;

import io.merapi.Parallel.DoubleOperator;
import io.merapi.Parallel.DoubleTerm;
import io.merapi.Parallel.FloatOperator;
import io.merapi.Parallel.FloatTerm;
import io.merapi.Parallel.IntOperator;
import io.merapi.Parallel.IntTerm;
import io.merapi.Parallel.LongOperator;
import io.merapi.Parallel.LongTerm;

/** A value for each index, and the operator that folds them. The null tests are for the JIT; see Specialized. */
interface Terms extends Operator {
    long term(int index);

    record OfInt(IntTerm terms, IntOperator operator, int neutral) implements Terms {
        @Override
        public long term(int index) {
            return requireNonNull(terms).applyAsInt(index);
        }

        @Override
        public long combine(long left, long right) {
            return requireNonNull(operator).applyAsInt((int) left, (int) right);
        }

        @Override
        public long identity() {
            return neutral;
        }

        @Override
        public boolean isWide() {
            return false;
        }
    }

    record OfLong(LongTerm terms, LongOperator operator, long neutral) implements Terms {
        @Override
        public long term(int index) {
            return requireNonNull(terms).applyAsLong(index);
        }

        @Override
        public long combine(long left, long right) {
            return requireNonNull(operator).applyAsLong(left, right);
        }

        @Override
        public long identity() {
            return neutral;
        }

        @Override
        public boolean isWide() {
            return true;
        }
    }

    record OfFloat(FloatTerm terms, FloatOperator operator, float neutral) implements Terms {
        @Override
        public long term(int index) {
            return Float.floatToRawIntBits(terms.applyAsFloat(index));
        }

        @Override
        public long combine(long left, long right) {
            return Float.floatToRawIntBits(
                    operator.applyAsFloat(Float.intBitsToFloat((int) left), Float.intBitsToFloat((int) right)));
        }

        @Override
        public long identity() {
            return Float.floatToRawIntBits(neutral);
        }

        @Override
        public boolean isWide() {
            return false;
        }
    }

    record OfDouble(DoubleTerm terms, DoubleOperator operator, double neutral) implements Terms {
        @Override
        public long term(int index) {
            return Double.doubleToRawLongBits(terms.applyAsDouble(index));
        }

        @Override
        public long combine(long left, long right) {
            return Double.doubleToRawLongBits(
                    operator.applyAsDouble(Double.longBitsToDouble(left), Double.longBitsToDouble(right)));
        }

        @Override
        public long identity() {
            return Double.doubleToRawLongBits(neutral);
        }

        @Override
        public boolean isWide() {
            return true;
        }
    }
}
