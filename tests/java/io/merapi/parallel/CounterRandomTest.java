package io.merapi.parallel;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.CounterRandom;
import io.merapi.Parallel;
import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class CounterRandomTest {
    private static final int DRAWS = 200_000;

    /** The known answers that are published with Philox4x32-10. */
    @Test
    void theReferenceIsPhilox() {
        assertArrayEquals(new int[] {0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8}, philox(0, 0, 0, 0, 0, 0));
        assertArrayEquals(new int[] {0xD16CFE09, 0x94FDCCEB, 0x5001E420, 0x24126EA1},
                philox(0xA4093822, 0x299F31D0, 0x243F6A88, 0x85A308D3, 0x13198A2E, 0x03707344));
    }

    @Test
    void seedStreamAndPositionAreKeyAndCounter() {
        for (int skipped = 0; skipped < 5; skipped++) {
            CounterRandom random = new CounterRandom(0x8000_0002_8000_0001L, 0x8000_0004_8000_0003L,
                    (0x3000_0005_FFFF_FFFFL << 2) + skipped);
            IntStream expected = IntStream.concat(
                    Arrays.stream(philox(0x8000_0001, 0x8000_0002, -1, 0x3000_0005, 0x8000_0003, 0x8000_0004)),
                    Arrays.stream(philox(0x8000_0001, 0x8000_0002, 0, 0x3000_0006, 0x8000_0003, 0x8000_0004)));
            assertArrayEquals(expected.skip(skipped).toArray(), random.ints(8 - skipped).toArray());
        }
    }

    @Test
    void otherTypesAreMadeOfTheWords() {
        assertEquals(0x6627E8D5_E169C58DL, new CounterRandom(0, 0).nextLong());
        assertEquals(0x0.6627E8p0f, new CounterRandom(0, 0).nextFloat());
        assertEquals(0x0.6627E8D5E169Cp0, new CounterRandom(0, 0).nextDouble());
        assertEquals(399, new CounterRandom(0, 0).nextInt(1000));
        assertTrue(new CounterRandom(0, 0, 1).nextBoolean());
    }

    @Test
    @Tag("kernel")
    void aKernelGetsTheSameNumbers() {
        long[] drawn = new long[67];
        Parallel.forEach(drawn.length, i -> drawn[i] = digest(i));
        assertArrayEquals(IntStream.range(0, drawn.length).mapToLong(CounterRandomTest::digest).toArray(), drawn);
    }

    /** Without the second draws, a third of these results would be two thirds as likely as the rest. */
    @Test
    void aLargeBoundHasNoBias() {
        CounterRandom random = new CounterRandom(1, 2);
        int[] residues = new int[3];
        IntStream.range(0, DRAWS).forEach(i -> residues[random.nextInt(3 << 29) % 3]++);
        Arrays.stream(residues).forEach(count -> assertEquals(1.0 / 3, (double) count / DRAWS, 0.005));
    }

    @Test
    void gaussiansAreNormal() {
        CounterRandom random = new CounterRandom(1, 2);
        double[] values = DoubleStream.generate(() -> (random.nextGaussian(5, 2) - 5) / 2).limit(DRAWS).toArray();
        assertEquals(0, Arrays.stream(values).sum() / DRAWS, 0.01);
        assertEquals(1, Arrays.stream(values).map(x -> x * x).sum() / DRAWS, 0.015);
        assertEquals(0.0455, (double) Arrays.stream(values).filter(x -> Math.abs(x) > 2).count() / DRAWS, 0.002);
    }

    @Test
    void theLogarithmIsAccurate() {
        for (int stream = 0; stream < DRAWS; stream++) {
            double expected = -StrictMath.log(1 - new CounterRandom(1, stream).nextDouble());
            assertEquals(expected, new CounterRandom(1, stream).nextExponential(), 4 * Math.ulp(expected));
        }
    }

    @Test
    void badArgumentsAreRefused() {
        assertThrows(IllegalArgumentException.class, () -> new CounterRandom(0, 0).nextInt(0));
        assertThrows(IllegalArgumentException.class, () -> new CounterRandom(0, 0).nextGaussian(0, -1));
    }

    private static long digest(int stream) {
        CounterRandom random = new CounterRandom(-3, stream, stream);
        long digest = Float.floatToRawIntBits(random.nextFloat());
        digest = 31 * digest + random.nextInt(3 << 29);
        digest = 31 * digest + random.nextInt(-5, 6);
        digest = 31 * digest + Double.doubleToRawLongBits(random.nextGaussian());
        return 31 * digest + Double.doubleToRawLongBits(random.nextExponential());
    }

    private static int[] philox(int key0, int key1, int... counter) {
        int[] words = counter;
        for (int round = 0; round < 10; round++) {
            long left = (words[0] & 0xFFFFFFFFL) * 0xD2511F53L;
            long right = (words[2] & 0xFFFFFFFFL) * 0xCD9E8D57L;
            words = new int[] {(int) (right >> 32) ^ words[1] ^ (key0 + round * 0x9E3779B9), (int) right,
                (int) (left >> 32) ^ words[3] ^ (key1 + round * 0xBB67AE85), (int) left};
        }
        return words;
    }
}
