package io.merapi.bench.workloads;

import com.aparapi.Kernel;
import java.util.List;

/** The pull of all bodies on each: a long loop with a division and a square root. */
final class Nbody extends Workload {
    private static final int SAMPLES = 512;

    private final Body body;

    static final class Body extends Kernel {
        final int n;
        final float[] positions, pulls;

        Body(int n) {
            this.n = n;
            positions = new float[3 * n];
            pulls = new float[3 * n];
        }

        @Override
        public void run() {
            at(getGlobalId());
        }

        void at(int i) {
            float x = positions[3 * i];
            float y = positions[3 * i + 1];
            float z = positions[3 * i + 2];
            float u = 0;
            float v = 0;
            float w = 0;
            for (int j = 0; j < n; j++) {
                float dx = positions[3 * j] - x;
                float dy = positions[3 * j + 1] - y;
                float dz = positions[3 * j + 2] - z;
                float inverse = 1f / sqrt(dx * dx + dy * dy + dz * dz + .01f);
                float strength = inverse * inverse * inverse;
                u += dx * strength;
                v += dy * strength;
                w += dz * strength;
            }
            pulls[3 * i] = u;
            pulls[3 * i + 1] = v;
            pulls[3 * i + 2] = w;
        }
    }

    Nbody(int n) {
        body = new Body(n);
        randomize(body.positions, 1);
    }

    @Override
    public Kernel kernel() {
        return body;
    }

    @Override
    public Grid grid() {
        return Grid.line(body.n);
    }

    @Override
    public List<Operand> operands() {
        return List.of(Operand.in(body.positions, 0), Operand.out(body.pulls, 0));
    }

    @Override
    public int size() {
        return body.n;
    }

    @Override
    public String openCl() {
        return """
                kernel void run(global const float *restrict positions, global float *restrict pulls, int n) {
                    int i = get_global_id(0);
                    float3 own = vload3(i, positions), pull = 0;
                    for (int j = 0; j < n; j++) {
                        float3 d = vload3(j, positions) - own;
                        float inverse = 1.f / sqrt(d.x * d.x + d.y * d.y + d.z * d.z + .01f);
                        pull += d * (inverse * inverse * inverse);
                    }
                    vstore3(pull, i, pulls);
                }""";
    }

    @Override
    public void runAsStream() {
        items(body.n).forEach(body::at);
    }

    @Override
    public void reset() {
        spoil(body.pulls);
    }

    /** The terms cancel, so the error goes with their number and not with their sum. */
    @Override
    public void check(boolean exactFloats) {
        requireWritten(body.pulls);
        Body plain = new Body(body.n);
        randomize(plain.positions, 1);
        forSample(body.n, SAMPLES, i -> {
            plain.at(i);
            for (int k = 3 * i; k < 3 * i + 3; k++) {
                requireClose(k, plain.pulls[k], body.pulls[k], exactFloats ? 0 : body.n * 2e-5f);
            }
        });
    }
}
