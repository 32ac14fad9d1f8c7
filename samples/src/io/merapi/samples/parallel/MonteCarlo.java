package io.merapi.samples.parallel;

import io.merapi.CounterRandom;
import io.merapi.Device;
import io.merapi.Parallel;

/** Prices a European call option from random paths, with no array at all. Argument: the number of paths. */
public final class MonteCarlo {
    private static final long SEED = 1;
    private static final double SPOT = 100;
    private static final double STRIKE = 105;
    private static final double RATE = 0.03;
    private static final double VOLATILITY = 0.25;
    /** The option runs for a year. */
    private static final int MONTHS = 12;

    private MonteCarlo() {
    }

    public static void main(String[] arguments) {
        int paths = Console.argument(arguments, "the number of paths", 1 << 20, 1000, 999_999_999);
        double price = Parallel.sumDouble(paths, MonteCarlo::payoff) / paths;
        double variance = Parallel.sumDouble(paths, path -> square(payoff(path) - price)) / (paths - 1);
        double error = Math.sqrt(variance / paths);

        Console.print("Device", "%s", Device.best());
        Console.print("Price", "%.4f with a standard error of %.4f", price, error);
        Console.print("Exact", "%.4f", blackScholes());
        Console.check(Math.abs(price - blackScholes()) < 4 * error,
                "the price is within four standard errors of the Black-Scholes formula's");
    }

    /** Each path has a stream of its own, so it is the same whenever and wherever it is drawn. */
    private static double payoff(int path) {
        CounterRandom random = new CounterRandom(SEED, path);
        double growth = RATE - square(VOLATILITY) / 2;
        for (int month = 0; month < MONTHS; month++) {
            growth += VOLATILITY / Math.sqrt(MONTHS) * random.nextGaussian();
        }
        return Math.exp(-RATE) * Math.max(SPOT * Math.exp(growth) - STRIKE, 0);
    }

    private static double blackScholes() {
        double upper = (Math.log(SPOT / STRIKE) + RATE) / VOLATILITY + VOLATILITY / 2;
        return SPOT * normalBelow(upper) - STRIKE * Math.exp(-RATE) * normalBelow(upper - VOLATILITY);
    }

    private static double normalBelow(double x) {
        double series = 0;
        double term = x;
        for (int odd = 3; odd < 100; odd += 2) {
            series += term;
            term *= x * x / odd;
        }
        return 0.5 + series * Math.exp(-x * x / 2) / Math.sqrt(2 * Math.PI);
    }

    private static double square(double x) {
        return x * x;
    }
}
