package io.merapi.api;

import static io.merapi.language.support.Launches.launch;
import static io.merapi.language.support.Launches.onOpenCl;
import static io.merapi.language.support.Launches.onSimulator;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.merapi.Atomics;
import io.merapi.Device;
import io.merapi.DeviceException;
import io.merapi.Execution;
import io.merapi.Kernel;
import io.merapi.Range;
import io.merapi.Resident;
import io.merapi.internal.OpenClDevice;
import io.merapi.internal.Workspace;
import io.merapi.language.support.Each;
import java.lang.ref.WeakReference;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

@Tag("kernel")
class ResidentTest {
    private final Device device = Device.best();
    private final int[] from = {1, 2, 3, 4};
    private final int[] to = new int[4];

    /** Atomic, so that threads may share its target. */
    static final class Add extends Kernel {
        private final int[] source;
        private final int[] target;

        Add(int[] source, int[] target) {
            this.source = source;
            this.target = target;
        }

        @Override
        public void run() {
            Atomics.add(target, getGlobalId(), source[getGlobalId()]);
        }
    }

    static final class Fill extends Kernel {
        private final int[] target;

        Fill(int[] target) {
            this.target = target;
        }

        @Override
        public void run() {
            target[getGlobalId()] = target.length - getGlobalId();
        }
    }

    private static void assertMoves(long up, long down, Execution done) {
        assertEquals(onOpenCl() ? List.of(up, down) : List.of(0L, 0L),
                List.of(done.bytesUploaded(), done.bytesDownloaded()));
    }

    private static void assertRefused(Class<? extends Throwable> type, String words, Executable action) {
        String message = assertThrows(type, action).getMessage();
        assertTrue(message.contains(words), message);
    }

    private Execution add() {
        return launch(new Add(from, to), 4);
    }

    @Test
    void launchesOfAnyKernelMoveNothingUntilTheClose() {
        try (Resident kept = device.keep(from, to, to, new int[0])) {
            assertEquals(device, kept.device());
            assertMoves(0, 0, add());
            assertMoves(0, 0, launch(new Fill(from), 4));
            assertMoves(0, 0, add());
            assertArrayEquals(onOpenCl() ? new int[4] : new int[] {5, 5, 5, 5}, to);
        }
        assertArrayEquals(new int[] {4, 3, 2, 1}, from);
        assertArrayEquals(new int[] {5, 5, 5, 5}, to);
        assertMoves(32, 16, add());
    }

    @Test
    void rangesMoveAndTheRestIsLeftAlone() {
        try (Resident kept = device.keep(from, to)) {
            add();
            kept.download(to, 1, 3);
            assertArrayEquals(onOpenCl() ? new int[] {0, 2, 3, 0} : from, to);
            to[2] = 100;
            kept.upload(to, 2, 3);
            kept.upload(to, 4, 4);
            Arrays.fill(from, 10);
            kept.upload(from);
            assertMoves(0, 0, add());
            kept.download(to);
            assertArrayEquals(new int[] {11, 12, 110, 14}, to);
            assertMoves(0, 0, add());
        }
        assertArrayEquals(new int[] {21, 22, 120, 24}, to);
    }

    @Test
    void whatJavaWritesAfterADownloadIsNeverOverwritten() {
        try (Resident kept = device.keep(from, to)) {
            add();
            kept.download(to, 1, 3);
            to[1] = 200;
            assertMoves(0, 8, new Fill(new int[1]).execute(Device.threadPool(), Range.of(1)));
            kept.upload(to, 1, 2);
            add();
            kept.download(to, 3, 4);
            to[3] = 400;
            kept.download(to, 2, 4);
        }
        assertArrayEquals(new int[] {2, 202, 6, 400}, to);
    }

    @Test
    void largeRangesMoveAtOddOffsets() {
        int length = onSimulator() ? 1000 : 3_000_017;
        int[] data = new int[length];
        int[] sum = new int[length];
        try (Resident kept = device.keep(data, sum)) {
            Arrays.setAll(data, i -> i < 7 || i >= length - 9 ? 0 : i);
            kept.upload(data, 7, length - 9);
            assertMoves(0, 0, launch(new Add(data, sum), length));
            kept.download(sum, 3, length - 2);
            assertArrayEquals(data, sum);
        }
    }

    @Test
    @SuppressWarnings("try")
    void anInnerKeepSharesTheCopyAndItsCloseShowsTheResults() {
        try (Resident outer = device.keep(from, to)) {
            add();
            from[0] = 50;
            try (Resident inner = device.keep(from, to)) {
                assertMoves(0, 0, add());
            }
            assertArrayEquals(new int[] {51, 4, 6, 8}, to);
            assertMoves(0, 0, add());
        }
        assertArrayEquals(new int[] {101, 6, 9, 12}, to);
    }

    @Test
    void keepsMayCloseInAnyOrderAndTwice() {
        Resident first = device.keep(from, to);
        Resident second = device.keep(from, to);
        first.close();
        first.close();
        assertMoves(0, 0, add());
        second.close();
        assertArrayEquals(from, to);
    }

    @Test
    @SuppressWarnings("try")
    void aLaunchOnThreadsSeesPresentDataAndItsResultsAreKept() {
        try (Resident kept = device.keep(from, to)) {
            add();
            assertMoves(0, 16, new Add(to, from).execute(Device.threadPool(), Range.of(4)));
            assertMoves(32, 0, add());
            assertMoves(0, 0, add());
        }
        assertArrayEquals(new int[] {5, 10, 15, 20}, to);
    }

    @Test
    @SuppressWarnings("try")
    void soDoesOneThatFallsBack() {
        String saved = System.setProperty("merapi.fallback", "allow");
        try (Resident kept = device.keep(from, to)) {
            new Add(from, to).execute(4);
            Execution done = new Kernel() {
                @Override
                public synchronized void run() {
                    to[getGlobalId()] *= 10;
                }
            }.execute(4);
            assertFalse(done.device().isOpenCl());
            new Add(from, to).execute(4);
        } finally {
            if (saved == null) {
                System.clearProperty("merapi.fallback");
            } else {
                System.setProperty("merapi.fallback", saved);
            }
        }
        assertArrayEquals(new int[] {11, 22, 33, 44}, to);
    }

    @Test
    @SuppressWarnings("try")
    void soDoesOneThatReachesTheArrayAsARow() {
        int[][] rows = {to};
        try (Resident kept = device.keep(from, to)) {
            add();
            launch(new Kernel() {
                @Override
                public void run() {
                    rows[0][getGlobalId()] *= 10;
                }
            }, 4);
            add();
        }
        assertArrayEquals(new int[] {11, 22, 33, 44}, to);
    }

    @Test
    @SuppressWarnings("try")
    void aKernelThatIsRepeatedForLackOfHeapWritesAKeptArrayOnce() {
        assumeTrue(!onSimulator());
        record Box(long value) {
        }
        Box[][] boxes = new Box[4][8000];
        try (Resident kept = device.keep(from, to)) {
            add();
            launch(new Each(i -> {
                to[i] *= 10;
                for (int k = 0; k < boxes[i].length; k++) {
                    boxes[i][k] = new Box(k);
                }
            }), 4);
            assertMoves(0, 0, add());
        }
        assertArrayEquals(new int[] {11, 22, 33, 44}, to);
    }

    @Test
    void earlierResultsOutliveAnException() {
        assertThrows(ArrayIndexOutOfBoundsException.class, () -> {
            try (Resident kept = device.keep(from, to)) {
                assertEquals(device, kept.device());
                add();
                launch(new Add(new int[2], to), 4);
            }
        });
        assertArrayEquals(from, to);
    }

    @Test
    void threadsShareKeptArraysWhileAnotherDownloads() {
        int rounds = 50;
        try (Resident kept = device.keep(from, to)) {
            List<CompletableFuture<Void>> workers = IntStream.range(0, 3).mapToObj(worker -> CompletableFuture.runAsync(
                    () -> IntStream.range(0, rounds).forEach(round -> assertMoves(0, 0, add())),
                    task -> new Thread(task).start())).toList();
            IntStream.range(0, rounds).forEach(round -> kept.download(to));
            workers.forEach(CompletableFuture::join);
        }
        assertArrayEquals(new int[] {150, 300, 450, 600}, to);
    }

    @Test
    void misuseIsRefusedAndKeepsNothing() {
        assertRefused(IllegalArgumentException.class, "float[][] cannot", () -> device.keep(from, new float[1][1]));
        assertRefused(IllegalArgumentException.class, "int[][] cannot", () -> device.keep((Object[]) new int[][] {to}));
        assertRefused(IllegalArgumentException.class, "String cannot", () -> device.keep("text"));
        assertRefused(IllegalArgumentException.class, "not direct", () -> device.keep(IntBuffer.allocate(1)));
        assertThrows(NullPointerException.class, () -> device.keep(from, null));
        assertMoves(32, 16, add());

        Resident kept = device.keep(to);
        assertRefused(IllegalArgumentException.class, "not given", () -> kept.upload(from));
        assertRefused(IllegalArgumentException.class, "from 2 to 5", () -> kept.download(to, 2, 5));
        assertRefused(IllegalArgumentException.class, "from 3 to 2", () -> kept.upload(to, 3, 2));
        assertRefused(IllegalArgumentException.class, "from -1 to 2", () -> kept.upload(to, -1, 2));
        kept.close();
        assertRefused(IllegalStateException.class, "closed", () -> kept.download(to));
    }

    @Test
    void anAbandonedKeepDoesNotHoldItsArray() {
        WeakReference<int[]> array = new WeakReference<>(new int[8]);
        device.keep(array.get());
        System.gc();
        assertTrue(array.refersTo(null));
    }

    @Test
    void scratchArraysHaveTheirLengthOnlyInKernels() {
        try (Workspace space = new Workspace(device)) {
            space.keep(to);
            int[] scratch = space.ints(4);
            assertEquals(onOpenCl() ? 0 : 4, scratch.length);
            assertMoves(0, 0, launch(new Fill(scratch), 4));
            assertMoves(0, 0, launch(new Add(scratch, to), 4));
            assertThrows(ArrayIndexOutOfBoundsException.class, () -> launch(new Fill(space.ints(2)), 3));
            assertArrayEquals(new int[] {3, 2}, (int[]) space.read(scratch, 1, 3));
            assertArrayEquals(new int[] {1}, (int[]) space.read(to, 3, 4));
        }
        assertArrayEquals(new int[] {4, 3, 2, 1}, to);
    }

    @Test
    @SuppressWarnings("try")
    void aWorkspaceMovesNothingThatTheUserKeeps() {
        Workspace space = new Workspace(device);
        try (Resident kept = device.keep(from, to)) {
            space.keep(from);
            space.keepUnset(to);
            add();
            space.close();
        }
        assertEquals(0, space.costs().bytesUploaded() + space.costs().bytesDownloaded());
        assertArrayEquals(from, to);
    }

    @Test
    void moreThanTheDeviceHoldsIsRefused() {
        assumeTrue(device instanceof OpenClDevice openCl
                && openCl.facts().maxAllocationBytes() < 8L * Integer.MAX_VALUE);
        try (Workspace space = new Workspace(device)) {
            assertRefused(DeviceException.class, "17179869176 bytes", () -> space.longs(Integer.MAX_VALUE));
        }
    }
}
