package io.merapi.bench.workloads;

import com.aparapi.Kernel;
import java.util.List;

/** Prices of European options: a logarithm, a root and three exponentials for each. */
final class BlackScholes extends Workload {
    private static final int SAMPLES = 262_144;
    /** Prices reach 100. No float mode promises Java's bits for exp and log. */
    private static final float TOLERANCE = 2e-4f;

    private final Body body;

    static final class Body extends Kernel {
        final float[] prices, strikes, years, calls, puts;

        Body(int n) {
            prices = new float[n];
            strikes = new float[n];
            years = new float[n];
            calls = new float[n];
            puts = new float[n];
        }

        @Override
        public void run() {
            at(getGlobalId());
        }

        void at(int i) {
            float price = prices[i];
            float strike = strikes[i];
            float time = years[i];
            float spread = .3f * sqrt(time);
            float d = (log(price / strike) + .065f * time) / spread;
            float discounted = strike * exp(-.02f * time);
            float call = price * cumulative(d) - discounted * cumulative(d - spread);
            calls[i] = call;
            puts[i] = call - price + discounted;
        }

        float cumulative(float d) {
            float k = 1f / (1f + .2316419f * abs(d));
            float series = k * (.31938154f + k * (-.35656378f + k * (1.7814779f + k * (-1.821256f + k * 1.3302745f))));
            float tail = .3989423f * exp(-.5f * d * d) * series;
            return d > 0 ? 1f - tail : tail;
        }
    }

    BlackScholes(int n) {
        body = new Body(n);
        forAll(n, i -> setOption(body, i, i));
    }

    private static void setOption(Body to, int index, int option) {
        to.prices[index] = 5 + 25 * noise(1, option);
        to.strikes[index] = 1 + 99 * noise(2, option);
        to.years[index] = .25f + 9.75f * noise(3, option);
    }

    @Override
    public Kernel kernel() {
        return body;
    }

    @Override
    public Grid grid() {
        return Grid.line(size());
    }

    @Override
    public List<Operand> operands() {
        return List.of(Operand.in(body.prices, 1), Operand.in(body.strikes, 1), Operand.in(body.years, 1),
                Operand.out(body.calls, 1), Operand.out(body.puts, 1));
    }

    @Override
    public int size() {
        return body.prices.length;
    }

    @Override
    public String openCl() {
        return """
                float cumulative(float d) {
                    float k = 1.f / (1.f + .2316419f * fabs(d));
                    float series =
                        k * (.31938154f + k * (-.35656378f + k * (1.7814779f + k * (-1.821256f + k * 1.3302745f))));
                    float tail = .3989423f * EXP(-.5f * d * d) * series;
                    return d > 0 ? 1.f - tail : tail;
                }
                kernel void run(global const float *restrict prices, global const float *restrict strikes,
                                global const float *restrict years, global float *restrict calls,
                                global float *restrict puts, int n) {
                    int i = get_global_id(0);
                    float price = prices[i], strike = strikes[i], time = years[i];
                    float spread = .3f * sqrt(time), d = (LOG(price / strike) + .065f * time) / spread;
                    float discounted = strike * EXP(-.02f * time);
                    float call = price * cumulative(d) - discounted * cumulative(d - spread);
                    calls[i] = call;
                    puts[i] = call - price + discounted;
                }""";
    }

    @Override
    public void runAsStream() {
        items(size()).forEach(body::at);
    }

    @Override
    public void reset() {
        spoil(body.calls);
        spoil(body.puts);
    }

    @Override
    public void check(boolean exactFloats) {
        requireWritten(body.calls);
        requireWritten(body.puts);
        ThreadLocal<Body> single = ThreadLocal.withInitial(() -> new Body(1));
        forSample(size(), SAMPLES, i -> {
            Body plain = single.get();
            setOption(plain, 0, i);
            plain.at(0);
            requireClose(i, plain.calls[0], body.calls[i], TOLERANCE);
            requireClose(i, plain.puts[0], body.puts[i], TOLERANCE);
        });
    }
}
