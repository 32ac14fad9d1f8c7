package io.merapi.api;

import static io.merapi.language.support.Launches.launch;
import static io.merapi.language.support.Launches.onOpenCl;
import static io.merapi.language.support.Launches.onSimulator;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.merapi.Device;
import io.merapi.Execution;
import io.merapi.PinnedMemory;
import io.merapi.Range;
import io.merapi.Resident;
import io.merapi.language.support.Each;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Pinned memory, and direct buffers that are kept. */
@Tag("kernel")
class PinnedMemoryTest {
    private final Device device = Device.best();

    private static Each counting(IntBuffer counts) {
        return new Each(i -> counts.put(i, counts.get(i) + i + 1));
    }

    private static Execution count(IntBuffer counts) {
        return launch(counting(counts), counts.limit());
    }

    private static void assertHolds(IntBuffer actual, int... expected) {
        assertEquals(-1, IntBuffer.wrap(expected).mismatch(actual), "the first element that differs");
    }

    private static void assertStays(Execution done) {
        assertEquals(0, done.bytesUploaded() + done.bytesDownloaded());
    }

    @Test
    void startsZeroedInTheNativeOrderAndCarriesResults() {
        int length = onSimulator() ? 1001 : 1_000_003;
        try (PinnedMemory memory = device.allocatePinned(length * Integer.BYTES)) {
            assertEquals(ByteOrder.nativeOrder(), memory.buffer().order());
            memory.buffer().limit(1);
            IntBuffer counts = memory.buffer().asIntBuffer();
            assertEquals(length, counts.limit());
            count(counts);
            count(counts.slice(3, length - 3));
            for (int i = 0; i < length; i++) {
                assertEquals(i + 1 + Math.max(0, i - 2), counts.get(i));
            }
        }
    }

    @Test
    void onceClosedItThrowsThroughEveryView() {
        PinnedMemory memory = device.allocatePinned(16);
        ByteBuffer bytes = memory.buffer();
        IntBuffer view = bytes.asIntBuffer().slice(1, 2);
        memory.close();
        memory.close();
        assertThrows(IllegalStateException.class, memory::buffer);
        assertThrows(IllegalStateException.class, () -> bytes.get(0));
        assertThrows(IllegalStateException.class, () -> view.put(0, 1));
        assertThrows(IllegalStateException.class, () -> count(view));
        if (onOpenCl()) {
            assertThrows(IllegalStateException.class, () -> device.keep(view));
        }
    }

    @Test
    void closingItDuringLaunchesEndsThemWithAnException() throws InterruptedException {
        for (int round = 0; round < 10; round++) {
            PinnedMemory memory = device.allocatePinned(onSimulator() ? 1 << 10 : 1 << 22);
            IntBuffer counts = memory.buffer().asIntBuffer();
            CountDownLatch running = new CountDownLatch(1);
            CompletableFuture<Void> launches = CompletableFuture.runAsync(() -> {
                while (true) {
                    running.countDown();
                    count(counts);
                }
            }, task -> new Thread(task).start());
            running.await();
            Thread.sleep(round);
            memory.close();
            assertInstanceOf(IllegalStateException.class,
                    assertThrows(CompletionException.class, launches::join).getCause());
        }
    }

    @Test
    void sizesAreChecked() {
        assertThrows(IllegalArgumentException.class, () -> device.allocatePinned(-1));
        assertThrows(IllegalArgumentException.class, () -> device.allocatePinned(Integer.MAX_VALUE));
        try (PinnedMemory empty = device.allocatePinned(0)) {
            assertEquals(0, empty.buffer().capacity());
        }
    }

    @Test
    void aKeptBufferStaysForAllItsViews() {
        try (PinnedMemory memory = device.allocatePinned(18)) {
            IntBuffer counts = memory.buffer().asIntBuffer();
            try (Resident kept = device.keep(counts, memory.buffer())) {
                assertStays(count(counts));
                assertStays(count(counts.slice(1, 2)));
                kept.download(counts, 1, 3);
                assertEquals(onOpenCl() ? 0 : 1, counts.get(0));
                counts.put(2, 10 * counts.get(2));
                kept.upload(counts, 2, 3);
                assertStays(count(counts));
                counting(counts).execute(Device.threadPool(), Range.of(4));
                count(counts);
            }
            assertHolds(counts, 4, 9, 59, 16);
        }
    }

    @Test
    @SuppressWarnings("try")
    void aBufferThatIsKeptOnlyInPartLosesNothing() {
        IntBuffer counts = ByteBuffer.allocateDirect(16).order(ByteOrder.nativeOrder()).asIntBuffer();
        IntBuffer middle = counts.slice(1, 2);
        try (Resident kept = device.keep(middle)) {
            assertStays(count(middle));
            count(counts);
            count(middle);
        }
        assertHolds(counts, 1, 4, 7, 4);
    }

    @Test
    @SuppressWarnings("try")
    void keptMemoryCanNeitherBeClosedNorKeptInOverlappingParts() {
        assumeTrue(onOpenCl());
        try (PinnedMemory memory = device.allocatePinned(16)) {
            IntBuffer counts = memory.buffer().asIntBuffer();
            try (Resident kept = device.keep(counts.slice(0, 3))) {
                count(counts.slice(0, 3));
                String message = assertThrows(IllegalStateException.class, memory::close).getMessage();
                assertTrue(message.contains("Resident"), message);
                message = assertThrows(IllegalStateException.class, () -> device.keep(counts)).getMessage();
                assertTrue(message.contains("overlaps"), message);
            }
            assertHolds(counts, 1, 2, 3, 0);
        }
    }
}
