package io.merapi.samples.spark;

/** The price of a put option, in plain Java that a device and Spark's own functions both run. */
final class Put {
    private static final int STEPS = 128;

    private Put() {
    }

    /** Black and Scholes's formula: a few dozen operations. */
    static double european(double spot, double strike, double years, double rate, double volatility) {
        double spread = volatility * Math.sqrt(years);
        double d1 = (Math.log(spot / strike) + rate * years) / spread + spread / 2;
        return strike * Math.exp(-rate * years) * normal(spread - d1) - spot * normal(-d1);
    }

    /** Cox, Ross and Rubinstein's tree, with early exercise: 8,256 nodes. */
    static double american(double spot, double strike, double years, double rate, double volatility) {
        double up = Math.exp(volatility * Math.sqrt(years / STEPS));
        double growth = Math.exp(rate * years / STEPS);
        double upWeight = (growth - 1 / up) / (up - 1 / up) / growth;
        double downWeight = 1 / growth - upWeight;
        double[] share = new double[STEPS + 1];
        double[] value = new double[STEPS + 1];
        double atExpiry = spot * Math.pow(up, -STEPS);
        for (int node = 0; node <= STEPS; node++) {
            share[node] = atExpiry;
            value[node] = Math.max(strike - atExpiry, 0);
            atExpiry *= up * up;
        }
        for (int nodes = STEPS; nodes > 0; nodes--) {
            for (int node = 0; node < nodes; node++) {
                share[node] *= up;
                value[node] = Math.max(strike - share[node], upWeight * value[node + 1] + downWeight * value[node]);
            }
        }
        return value[0];
    }

    /** The normal distribution to seven places: Abramowitz and Stegun, 26.2.17. */
    private static double normal(double x) {
        double t = 1 / (1 + 0.2316419 * Math.abs(x));
        double series = 0.319381530 + t * (-0.356563782 + t * (1.781477937 + t * (-1.821255978 + t * 1.330274429)));
        double tail = Math.exp(-x * x / 2) / Math.sqrt(2 * Math.PI) * t * series;
        return x < 0 ? tail : 1 - tail;
    }
}
