package io.merapi.samples.parallel;

import io.merapi.CounterRandom;
import io.merapi.Device;
import io.merapi.Parallel;
import io.merapi.Resident;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Lets a disc of stars pull itself into clumps, with its arrays kept on the device. Argument: the number of stars. */
public final class NBody {
    private static final int SIDE = 800;
    private static final int CHECKED_STEPS = 3;
    private static final int STEPS_TO_FIRST_PICTURE = 100;
    private static final float TIME_STEP = 0.02f;
    private static final float SOFTENING = 0.002f;

    private final int count;
    private final float[] x;
    private final float[] y;
    private final float[] speedX;
    private final float[] speedY;

    private NBody(int count) {
        this.count = count;
        x = new float[count];
        y = new float[count];
        speedX = new float[count];
        speedY = new float[count];
        CounterRandom random = new CounterRandom(1, 0);
        for (int i = 0; i < count; i++) {
            double radius = Math.sqrt(random.nextDouble());
            double angle = 2 * Math.PI * random.nextDouble();
            x[i] = (float) (radius * Math.cos(angle));
            y[i] = (float) (radius * Math.sin(angle));
            speedX[i] = -1.1f * y[i];
            speedY[i] = 1.1f * x[i];
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        int count = Console.argument(arguments, "the number of stars", 4096, 1, 1 << 17);
        NBody stars = new NBody(count);
        NBody plain = new NBody(count);
        Console.print("Device", "%s", Device.best());
        try (Resident kept = Device.best().keep(stars.x, stars.y, stars.speedX, stars.speedY)) {
            stars.advance(CHECKED_STEPS, kept);
            for (int step = 0; step < CHECKED_STEPS; step++) {
                IntStream.range(0, count).parallel().forEach(plain::accelerate);
                IntStream.range(0, count).forEach(plain::move);
            }
            Console.check(Arrays.equals(stars.x, plain.x) && Arrays.equals(stars.y, plain.y),
                    "after " + CHECKED_STEPS + " steps every star is exactly where plain Java has it");

            stars.advance(STEPS_TO_FIRST_PICTURE, kept);
            Screen screen = new Screen("nbody", SIDE);
            while (screen.show(stars.draw())) {
                stars.advance(1, kept);
            }
        }
    }

    private void advance(int steps, Resident kept) {
        for (int step = 0; step < steps; step++) {
            Parallel.forEach(count, this::accelerate);
            Parallel.forEach(count, this::move);
        }
        kept.download(x);
        kept.download(y);
    }

    private void accelerate(int i) {
        float pullX = 0;
        float pullY = 0;
        for (int other = 0; other < count; other++) {
            float dx = x[other] - x[i];
            float dy = y[other] - y[i];
            float square = dx * dx + dy * dy + SOFTENING;
            float strength = 1 / (square * (float) Math.sqrt(square));
            pullX += dx * strength;
            pullY += dy * strength;
        }
        speedX[i] += pullX * TIME_STEP / count;
        speedY[i] += pullY * TIME_STEP / count;
    }

    private void move(int i) {
        x[i] += speedX[i] * TIME_STEP;
        y[i] += speedY[i] * TIME_STEP;
    }

    private int[] draw() {
        int[] pixels = new int[SIDE * SIDE];
        for (int i = 0; i < count; i++) {
            if (Math.abs(x[i]) < 1.99f && Math.abs(y[i]) < 1.99f) {
                pixels[(int) ((y[i] + 2) * SIDE / 4) * SIDE + (int) ((x[i] + 2) * SIDE / 4)] = 0xFFF0C8;
            }
        }
        return pixels;
    }
}
