package io.merapi.samples.parallel;

import io.merapi.Execution;
import io.merapi.Parallel;
import java.util.stream.IntStream;

/** Zooms into the Mandelbrot set with a two-dimensional loop. Argument: the picture's side. */
public final class Mandelbrot {
    private static final int MAX_TURNS = 400;
    private static final int FRAMES = 240;

    private Mandelbrot() {
    }

    public static void main(String[] arguments) throws InterruptedException {
        int side = Console.argument(arguments, "the side", 800, 1, 8192);
        int[] pixels = new int[side * side];
        Console.print("Ran", "%s", render(pixels, side, 0));
        Console.check(IntStream.range(0, pixels.length).parallel()
                .allMatch(i -> pixels[i] == colour(i % side, i / side, side, extent(0))),
                "every pixel equals plain Java's");

        Screen screen = new Screen("mandelbrot", side);
        for (int frame = 1; screen.show(pixels); frame = (frame + 1) % FRAMES) {
            render(pixels, side, frame);
        }
    }

    private static Execution render(int[] pixels, int side, int frame) {
        float extent = extent(frame);
        return Parallel.forEach(side, side, (x, y) -> pixels[y * side + x] = colour(x, y, side, extent));
    }

    private static float extent(int frame) {
        return (float) (3 * Math.pow(0.96, frame));
    }

    private static int colour(int x, int y, int side, float extent) {
        float startRe = -0.743644f + (x - side / 2) * extent / side;
        float startIm = 0.131826f + (y - side / 2) * extent / side;
        float re = 0;
        float im = 0;
        int turns = 0;
        for (; turns < MAX_TURNS && re * re + im * im <= 4; turns++) {
            float next = re * re - im * im + startRe;
            im = 2 * re * im + startIm;
            re = next;
        }
        return turns == MAX_TURNS ? 0 : wave(turns * 7) << 16 | wave(turns * 4) << 8 | wave(turns * 11 + 60);
    }

    private static int wave(int phase) {
        return 255 - Math.abs(phase % 510 - 255);
    }
}
