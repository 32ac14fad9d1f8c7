package io.merapi.language;

import static io.merapi.language.support.Launches.launch;
import static io.merapi.language.support.Launches.onOpenCl;
import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.merapi.DeviceException;
import io.merapi.Execution;
import io.merapi.language.support.Each;
import io.merapi.language.support.Thrown;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.MappedByteBuffer;
import java.nio.ReadOnlyBufferException;
import java.nio.ShortBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("kernel")
class BuffersTest {
    private static final int BYTES = 2048;

    /** No float in it is a NaN, whose bits Java leaves open. */
    private static ByteBuffer memory() {
        ByteBuffer memory = ByteBuffer.allocateDirect(BYTES).order(LITTLE_ENDIAN);
        Random random = new Random(1);
        IntStream.range(0, BYTES).forEach(i -> memory.put(i, (byte) (random.nextInt() & 0xB7)));
        return memory;
    }

    private static ByteBuffer part(ByteBuffer memory, int from, int bytes) {
        return memory.slice(from, bytes).order(memory.order());
    }

    private static Execution assertLikeJava(int items, Function<ByteBuffer, IntConsumer> body) {
        ByteBuffer expected = memory();
        IntStream.range(0, items).forEach(body.apply(expected));
        assertNotEquals(memory(), expected);
        ByteBuffer actual = memory();
        Execution done = launch(new Each(body.apply(actual)), items);
        assertEquals(-1, expected.mismatch(actual), "the first byte that differs");
        return done;
    }

    /** The JVM's message depends on whether it has compiled the caller. */
    private static void assertThrowsLikeJava(Class<? extends Throwable> type, IntConsumer body) {
        Each kernel = new Each(body);
        Thrown java = Thrown.by(() -> kernel.item(0)).orElseThrow();
        Thrown launched = Thrown.by(() -> launch(kernel, 1)).orElseThrow();
        assertEquals(List.of(type, type), List.of(java.type(), launched.type()));
        assertEquals(java.frames(), launched.frames());
    }

    private static IntConsumer everyType(ByteBuffer memory, ByteOrder order, int start, int step) {
        memory.order(order);
        ByteBuffer bytes = part(memory, start, 64);
        CharBuffer chars = part(memory, start + step, 128).asCharBuffer();
        ShortBuffer shorts = part(memory, start + 2 * step, 128).asShortBuffer();
        IntBuffer ints = part(memory, start + 3 * step, 128).asIntBuffer();
        LongBuffer longs = part(memory, start + 4 * step, 128).asLongBuffer();
        FloatBuffer floats = part(memory, start + 5 * step, 128).asFloatBuffer();
        DoubleBuffer doubles = part(memory, start + 6 * step, 128).asDoubleBuffer();
        return i -> {
            bytes.put(i, (byte) (bytes.get(i) / 3));
            chars.put(i, (char) (chars.get(i) / 3));
            shorts.put(i, (short) (shorts.get(i) / 3));
            ints.put(i, ints.get(i) / 3).put(i + 8, i);
            longs.put(i, longs.get(i) / 3);
            floats.put(i, -floats.get(i));
            doubles.put(i, -doubles.get(i));
        };
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyTypeInEitherOrder(boolean big) {
        assertLikeJava(7, memory -> everyType(memory, big ? BIG_ENDIAN : LITTLE_ENDIAN, 0, 128));
    }

    @Test
    void viewsAtOddAddresses() {
        assertLikeJava(7, memory -> everyType(memory, BIG_ENDIAN, 1, 130));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aByteBufferHoldsEveryTypeAtAnyOffset(boolean big) {
        assertLikeJava(5, memory -> {
            memory.order(big ? BIG_ENDIAN : LITTLE_ENDIAN);
            return i -> {
                int at = 29 * i;
                memory.putChar(at, (char) (memory.getChar(at) / 3))
                        .putShort(at + 2, (short) (memory.getShort(at + 2) / 3))
                        .putInt(at + 4, memory.getInt(at + 4) / 3).putLong(at + 8, memory.getLong(at + 8) / 3)
                        .putFloat(at + 16, -memory.getFloat(at + 16)).putDouble(at + 20, -memory.getDouble(at + 20));
            };
        });
    }

    /** Each item reads through the last buffer what it has written through the first. */
    private static IntConsumer relay(IntBuffer first, IntBuffer second, IntBuffer last, int shift) {
        return i -> {
            first.put(i + shift, i);
            second.put(i, last.get(i) + 1000);
        };
    }

    @Test
    void slicesAndDuplicatesSeeEachOthersWrites() {
        assertLikeJava(8, memory -> {
            IntBuffer all = memory.asIntBuffer();
            return relay(all, all.slice(100, 8), all.slice(20, 8).asReadOnlyBuffer(), 20);
        });
        // The last buffer joins two that lie apart, and the same shape comes again with other offsets.
        for (int start : new int[] {0, 40}) {
            Execution done = assertLikeJava(8, memory -> {
                IntBuffer all = memory.asIntBuffer();
                return relay(all.slice(start, 16), all.slice(start + 24, 16), all.slice(start + 4, 24), 4);
            });
            assertTrue(start == 0 || done.translateTime().equals(Duration.ZERO), done::toString);
        }
    }

    @Test
    void viewsOfDifferentTypesSeeEachOthersWrites() {
        assertLikeJava(8, memory -> {
            FloatBuffer floats = memory.asFloatBuffer();
            IntBuffer swapped = memory.duplicate().order(BIG_ENDIAN).asIntBuffer();
            return i -> {
                floats.put(i, i + 0.3f);
                memory.put(100 + i, (byte) swapped.get(i));
            };
        });
    }

    private static IntConsumer copy(IntBuffer from, IntBuffer to, int shift) {
        return i -> to.put(i, from.get(i + shift) + from.limit() + 100 * from.capacity() + 10_000 * from.position());
    }

    @Test
    void onlyWhatLiesBelowTheLimitMovesAndOnlyWrittenBuffersComeBack() {
        Execution done = assertLikeJava(4, memory -> copy(memory.asIntBuffer().limit(4).position(2),
                memory.asIntBuffer().slice(8, 4), 0));
        assertTrue(done.bytesUploaded() <= 32, done::toString);
        assertEquals(onOpenCl() ? 16 : 0, done.bytesDownloaded());
    }

    @Test
    void exceptionsAreJavas() {
        IntBuffer from = memory().asIntBuffer().limit(4);
        IntBuffer to = memory().asIntBuffer();
        assertThrowsLikeJava(IndexOutOfBoundsException.class, copy(from, to, 4));
        assertThrowsLikeJava(IndexOutOfBoundsException.class, copy(from, to, -1));
        assertThrowsLikeJava(IndexOutOfBoundsException.class, copy(from, to.duplicate().limit(0), 0));
        assertThrowsLikeJava(ReadOnlyBufferException.class, copy(from, to.asReadOnlyBuffer(), 0));
        assertThrowsLikeJava(NullPointerException.class, copy(from, null, 0));
        assertEquals(memory().asIntBuffer(), to);
        for (int limit : new int[] {2, 8}) {
            ByteBuffer bytes = memory().limit(limit);
            assertThrowsLikeJava(IndexOutOfBoundsException.class, i -> bytes.putInt(Math.max(0, limit - 3), 1));
            assertEquals(memory(), bytes.clear());
        }
    }

    @Test
    void aWrappedArrayIsThatArray() {
        int[] array = {1, 2, 3, 4, 5};
        IntBuffer tail = IntBuffer.wrap(array).slice(2, 3);
        launch(new Each(i -> {
            tail.put(i, tail.get(i) * 10);
            array[i + 2]++;
        }), 3);
        assertArrayEquals(new int[] {1, 2, 31, 41, 51}, array);
    }

    @Test
    void aFileThatIsMappedForReadingIsNeverWritten(@TempDir Path folder) throws IOException {
        byte[] contents = new byte[100_000];
        new Random(2).nextBytes(contents);
        byte[] copy = new byte[64];
        try (FileChannel file = FileChannel.open(Files.write(folder.resolve("data"), contents))) {
            MappedByteBuffer mapped = file.map(FileChannel.MapMode.READ_ONLY, 0, contents.length);
            assertThrows(ReadOnlyBufferException.class, () -> launch(new Each(i -> {
                copy[i] = mapped.get(i);
                if (!mapped.isReadOnly() || mapped.order() == BIG_ENDIAN) {
                    mapped.put(i, (byte) 0);
                }
            }), 1));
        }
        assertEquals(contents[0], copy[0]);
    }

    @Test
    @DisabledIfSystemProperty(named = "merapi.test.mode", matches = "oclgrind", disabledReason = "it is too slow")
    void launchesThatWriteOneBufferLoseNothing() {
        IntBuffer counts = ByteBuffer.allocateDirect(12).order(LITTLE_ENDIAN).asIntBuffer();
        IntStream.range(0, 3).mapToObj(worker -> CompletableFuture.runAsync(() -> {
            IntBuffer own = counts.duplicate();
            int[] place = {worker};
            Each count = new Each(i -> own.put(place[0], own.get(place[0]) + 1));
            IntStream.range(0, 100).forEach(round -> launch(count, 1));
        }, task -> new Thread(task).start())).toList().forEach(CompletableFuture::join);
        assertEquals(IntBuffer.wrap(new int[] {100, 100, 100}), counts);
    }

    @Test
    void otherUsesAreRefusedWithTheReason() {
        assumeTrue(onOpenCl());
        IntBuffer direct = memory().asIntBuffer();
        IntBuffer[] several = {direct};
        IntBuffer readOnlyHeap = IntBuffer.allocate(1).asReadOnlyBuffer();
        List<IntConsumer> bodies =
                List.of(i -> direct.put(i), i -> several[i].put(i, 1), copy(readOnlyHeap, direct, 0));
        List<String> reasons = List.of("IntBuffer.put(int)", "through an array", "neither direct");
        for (int k = 0; k < bodies.size(); k++) {
            Each kernel = new Each(bodies.get(k));
            String message = assertThrows(DeviceException.class, () -> kernel.execute(1)).getMessage();
            assertTrue(message.contains("M214") && message.contains(reasons.get(k)), message);
        }
    }
}
