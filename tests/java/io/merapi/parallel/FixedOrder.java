package io.merapi.parallel;

import java.util.Arrays;
import java.util.function.DoubleBinaryOperator;

/** The orders that the manual promises, written as it words them. A double holds a float exactly. */
final class FixedOrder {
    static final DoubleBinaryOperator FLOAT_SUM = (a, b) -> (float) a + (float) b;

    private FixedOrder() {
    }

    static double fold(double[] terms, double identity, DoubleBinaryOperator operator) {
        double[] runs = runs(terms, identity, operator);
        return runs.length == 0 ? identity : runs.length == 1 ? runs[0] : fold(runs, identity, operator);
    }

    static double[] prefixSums(double[] terms, DoubleBinaryOperator plus) {
        double[] bases = before(runs(terms, -0.0, plus), plus);
        double[] sums = new double[terms.length];
        Arrays.setAll(sums, i -> plus.applyAsDouble(bases[i / 8], ofRun(terms, i / 8 * 8, i + 1, -0.0, plus)));
        return sums;
    }

    static double[] widened(float[] floats) {
        double[] doubles = new double[floats.length];
        Arrays.setAll(doubles, i -> floats[i]);
        return doubles;
    }

    private static double[] before(double[] nodes, DoubleBinaryOperator plus) {
        if (nodes.length <= 1) {
            return new double[] {-0.0};
        }
        double[] bases = before(runs(nodes, -0.0, plus), plus);
        double[] sums = new double[nodes.length];
        Arrays.setAll(sums, i -> plus.applyAsDouble(bases[i / 8], ofRun(nodes, i / 8 * 8, i, -0.0, plus)));
        return sums;
    }

    private static double[] runs(double[] terms, double identity, DoubleBinaryOperator operator) {
        double[] runs = new double[(terms.length + 7) / 8];
        Arrays.setAll(runs, r -> ofRun(terms, 8 * r, Math.min(8 * r + 8, terms.length), identity, operator));
        return runs;
    }

    private static double ofRun(double[] terms, int from, int to, double identity, DoubleBinaryOperator operator) {
        double result = identity;
        for (int i = from; i < to; i++) {
            result = operator.applyAsDouble(result, terms[i]);
        }
        return result;
    }
}
