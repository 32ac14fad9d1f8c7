package io.merapi.parallel;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.merapi.Device;
import io.merapi.DeviceException;
import io.merapi.Execution;
import io.merapi.Parallel;
import io.merapi.ParallelRunner;
import io.merapi.Resident;
import io.merapi.api.ChildJvm;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Where the operations run and where their data goes. */
class PlacementTest {
    private static final int SIZE = 200_003;

    @TempDir
    private Path folder;

    @Test
    void aTermThatCannotBeTranslatedRunsOnThreadsOnceForEachIndex() {
        AtomicIntegerArray calls = new AtomicIntegerArray(1031);
        Parallel.IntTerm digits = i -> calls.incrementAndGet(i) * Integer.toString(i).length();
        String refusal = assertThrows(DeviceException.class, () -> Parallel.sumInt(1031, digits)).getMessage();
        assertTrue(refusal.startsWith(PlacementTest.class.getName()), refusal);
        assertEquals(10 + 2 * 90 + 3 * 900 + 4 * 31,
                Settings.with("merapi.fallback", "allow", () -> Parallel.sumInt(1031, digits)));
    }

    @Test
    @Tag("kernel")
    void whatATermThrowsIsThrown() {
        int[] divisors = {1, 2, 0, 4};
        assertThrows(ArithmeticException.class, () -> Parallel.filter(4, i -> 8 / divisors[i] > 2));
    }

    @Test
    void anInterruptEndsAReduction() {
        ParallelRunner here = Parallel.on(Device.sequential());
        try {
            assertThrows(CancellationException.class, () -> here.count(1 << 30, i -> {
                Thread.currentThread().interrupt();
                return true;
            }));
        } finally {
            assertTrue(Thread.interrupted());
        }
    }

    @Test
    void anInterruptEndsOneOnAnOpenClCpuToo() {
        assumeTrue(Device.best().isOpenCl() && Device.best().type() == Device.Type.CPU);
        int size = Device.best().computeUnits() << 19;
        assertInterruptEnds(() -> Parallel.sumInt(size, PlacementTest::slowHash));
        assertInterruptEnds(() -> Parallel.argMinInt(size, PlacementTest::slowHash));
    }

    /** An interrupt that is pending at the call counts after a second, which is a small part of all the terms. */
    private static void assertInterruptEnds(Executable reduction) {
        Thread.currentThread().interrupt();
        try {
            assertThrows(CancellationException.class, reduction);
        } finally {
            assertTrue(Thread.interrupted());
        }
    }

    private static int slowHash(int index) {
        int hash = index;
        for (int round = 0; round < 8000; round++) {
            hash = (hash ^ hash >>> 15) * 0x2c1b3c6d + round;
        }
        return hash;
    }

    @Test
    void aLargeSumFollowsTheFixedOrderOnOneThreadToo() {
        float[] terms = new Inputs(1_500_007, Inputs.Kind.SPREAD).floats();
        assertEquals((float) FixedOrder.fold(FixedOrder.widened(terms), 0, FixedOrder.FLOAT_SUM),
                Parallel.on(Device.sequential()).sumFloat(terms.length, i -> terms[i]));
    }

    @Test
    @Tag("extended")
    void theGreatestSizeDoesNotOverflow() {
        long size = Integer.MAX_VALUE;
        assertEquals(size * (size - 1) / 2, Parallel.sumLong(Integer.MAX_VALUE, i -> i));
        assertEquals(size - 1, Parallel.argMaxInt(Integer.MAX_VALUE, i -> i));
    }

    @Test
    @Tag("extended")
    void onlyWhatIsNeededCrossesTheBus() throws Exception {
        new ChildJvm(folder).option("-Dmerapi.transfer=staged").option("-Dmerapi.fallback=never")
                .run(OverABus.class).succeeded();
    }

    @Test
    @Tag("extended")
    void aSumThatDoesNotFitStreamsAndASortRunsOnThreads() throws Exception {
        new ChildJvm(folder).option("-Dmerapi.transfer=staged").option("-Dmerapi.memory.limit=1m")
                .run(TooLarge.class).succeeded();
    }

    private static int[] ints() {
        return new Inputs(SIZE, Inputs.Kind.SPREAD).ints();
    }

    static final class OverABus {
        private static final int BOOKKEEPING_BYTES = 1 << 16;

        public static void main(String[] arguments) {
            int[] keys = ints();
            assertMoved(4L * SIZE, Parallel.sort(keys));
            assertMoved(4L * SIZE, Parallel.prefixSum(keys));

            int[] expected = Arrays.stream(keys).sorted().toArray();
            Arrays.parallelPrefix(expected, Integer::sum);
            int[] stale = keys.clone();
            try (Resident kept = Device.best().keep(keys)) {
                assertMoved(0, Parallel.sort(keys));
                assertMoved(0, Parallel.prefixSum(keys));
                int least = Parallel.reduceInt(SIZE, -1, i -> i,
                        (a, b) -> a < 0 || b >= 0 && keys[b] < keys[a] ? b : a);
                assertEquals(IntStream.of(expected).min().orElseThrow(), expected[least]);
                assertArrayEquals(stale, keys);
                kept.download(keys);
                assertArrayEquals(expected, keys);
            }
        }

        private static void assertMoved(long bytes, Execution done) {
            assertEquals(bytes, done.bytesUploaded(), BOOKKEEPING_BYTES);
            assertEquals(bytes, done.bytesDownloaded(), BOOKKEEPING_BYTES);
        }
    }

    static final class TooLarge {
        public static void main(String[] arguments) {
            float[] terms = new Inputs(1_000_003, Inputs.Kind.SPREAD).floats();
            float expected = (float) FixedOrder.fold(FixedOrder.widened(terms), 0, FixedOrder.FLOAT_SUM);
            for (String form : List.of("blocks", "tiles")) {
                Settings.during("merapi.parallel", form, () -> Settings.during("merapi.fallback", "never",
                        () -> assertEquals(expected, Parallel.sumFloat(terms.length, i -> terms[i]))));
            }

            int[] keys = ints();
            Execution done = Parallel.sort(keys);
            assertEquals(Device.threadPool(), done.device());
            assertTrue(done.fallbackReason().isPresent());
            assertArrayEquals(Arrays.stream(ints()).sorted().toArray(), keys);
        }
    }
}
