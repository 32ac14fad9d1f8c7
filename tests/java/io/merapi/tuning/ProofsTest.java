package io.merapi.tuning;

import static io.merapi.tuning.Tuned.ints;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.Kernel;
import io.merapi.Range;
import io.merapi.internal.Report;
import io.merapi.language.support.Launches;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

/** The kinds of index that need no check on the device, and that still throw for an array one element short. */
@Tag("kernel")
@DisabledIfSystemProperty(named = "merapi.test.mode", matches = "threads|no-opencl")
class ProofsTest {
    private static final int WIDTH = 13;
    private static final int HEIGHT = 7;
    private static final int SIZE = WIDTH * HEIGHT;

    private abstract static class Reader extends Kernel {
        final int[] out = new int[SIZE];
        int[] in;
        int w = WIDTH;
        int h = HEIGHT;

        Reader(int length) {
            in = ints(length);
        }
    }

    @Test
    void quotientsRemaindersAndGuardedEdges() {
        assertProved(Range.of(SIZE), length -> new Reader(length) {
            private boolean inside(int x, int y) {
                return x >= 0 && x < w && y >= 0 && y < h;
            }

            @Override
            public void run() {
                int i = getGlobalId();
                int x = i % w;
                int y = i / w;
                int sum = in[x * h + y] + in[(i + 1) % (w * h)];
                if (x != 0 && y != 0 && x != w - 1 && y != h - 1) {
                    sum += in[i - w - 1] + in[i + w + 1];
                }
                for (int dy = -2; dy <= 2; dy++) {
                    for (int dx = -2; dx <= 2; dx++) {
                        sum += inside(x + dx, y + dy) ? in[i + dy * w + dx] : 0;
                    }
                }
                out[y * w + x] = sum;
            }
        });
    }

    @Test
    void clampsAndMasks() {
        assertProved(Range.of(WIDTH, HEIGHT), length -> new Reader(length) {
            @Override
            public void run() {
                int x = getGlobalId(0);
                int y = getGlobalId(1);
                int any = in[y * w + x];
                int left = x == 0 ? w - 1 : x - 1;
                int below = Math.min(y + 1, h - 1);
                out[y * w + x] = in[below * w + left] + in[Math.max(0, Math.min(any, w * h - 1))] + in[any & 63]
                        + in[any >>> 26] + in[(x ^ 5) | 64] + in[Math.abs(x - y)] + in[(int) ((long) y * w + x)]
                        + in[(any & Integer.MAX_VALUE) % w] + in[Math.floorMod(any, w)];
            }
        });
    }

    @Test
    void countedLoops() {
        assertProved(Range.of(HEIGHT), length -> new Reader(length) {
            @Override
            public void run() {
                int y = getGlobalId();
                int sum = 0;
                for (int x = 0, at = y; x < w; x++, at += h) {
                    sum += in[y * w + x] * in[at];
                }
                for (int x = w - 1; x >= y; x--) {
                    sum ^= in[y * w + x - y];
                }
                for (int k = y; k < w * h; k += getGlobalSize()) {
                    sum += in[k];
                }
                for (int k = 0; k < w * h; k += 7) {
                    sum += in[k + 6];
                }
                for (int step = w * h / 2; step > 0; step >>= 1) {
                    sum -= in[2 * step];
                }
                out[y] = sum;
            }
        });
    }

    @Test
    void rowsOfARectangularArray() {
        class Scale extends Kernel {
            final int[][] rows = {ints(WIDTH), ints(WIDTH + 1), ints(WIDTH)};

            @Override
            public void run() {
                rows[getGlobalId(1)][getGlobalId(0)] *= 3;
            }
        }

        Range range = Range.of(WIDTH, 3);
        assertEquals(0, Tuned.launch(Scale::new, range).checksKept());
        Scale kernel = new Scale();
        kernel.rows[2] = ints(WIDTH - 1);
        assertThrows(ArrayIndexOutOfBoundsException.class, () -> Launches.launch(kernel, range));
        kernel.rows[2] = null;
        assertThrows(NullPointerException.class, () -> Launches.launch(kernel, range));
    }

    @Test
    void anIndexThatWrapsRoundIsNotMistakenForALargeOne() {
        int[] in = ints(4);
        int[] out = new int[2];
        int[] factor = {Integer.MIN_VALUE};
        class Wrapping extends Kernel {
            final int scale = factor[0];

            @Override
            public void run() {
                int i = getGlobalId();
                out[i] = in[(i * scale + i) * 2];
            }
        }

        Report report = (Report) Launches.launch(new Wrapping(), 2);
        assertEquals(in[2], out[1]);
        assertTrue(report.costs().checksKept() > 0);
    }

    private static void assertProved(Range range, IntFunction<Reader> withLength) {
        assertEquals(0, Tuned.launch(() -> withLength.apply(SIZE), range).checksKept());
        assertThrows(ArrayIndexOutOfBoundsException.class, () -> Launches.launch(withLength.apply(SIZE - 1), range));
    }
}
