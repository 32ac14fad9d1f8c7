package io.merapi.bench.compiler;

import io.merapi.Device;
import io.merapi.Range;
import io.merapi.samples.raytracer.Scene;
import io.merapi.samples.raytracer.Tracer;
import java.util.Arrays;

/** What objects cost: the sample's tracer beside the same tracer flattened by hand, both run by Merapi. */
record RayTracing(int width, int height, int samples, int launches) implements Cost {
    @Override
    public Row measure(Device device) {
        Scene scene = Scene.courtyard();
        Range range = Range.of(width, height);
        Tracer tracer = new Tracer(scene, width, height, samples);
        FlatTracer flat = new FlatTracer(scene, width, height, samples);
        Timing withObjects = Timing.of(tracer, device, range, launches);
        Timing flattened = Timing.of(flat, device, range, launches);

        int[] expected = new int[width * height];
        Data.inParallel(expected.length, i -> expected[i] = tracer.pixel(i % width, i / width));
        Data.requireSame("Merapi", Arrays.mismatch(expected, tracer.pixels()));
        Data.requireSame("the flattened tracer", Arrays.mismatch(expected, flat.pixels));
        return new Row(width + " x " + height, withObjects.firstMs(), withObjects.wholeMs(), withObjects.kernelMs(),
                "flattened Java", flattened.wholeMs());
    }
}
