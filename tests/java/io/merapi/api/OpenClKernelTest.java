package io.merapi.api;

import static io.merapi.language.support.Launches.launch;
import static io.merapi.language.support.Launches.onOpenCl;
import static io.merapi.language.support.Launches.onSimulator;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.merapi.Device;
import io.merapi.Execution;
import io.merapi.OpenClKernel;
import io.merapi.OpenClKernel.LocalMemory;
import io.merapi.OpenClSource;
import io.merapi.PinnedMemory;
import io.merapi.Range;
import io.merapi.Resident;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("kernel")
class OpenClKernelTest {
    private static final String OPTIONS = "-DFACTOR=10";
    private static final OpenClSource SOURCE =
            OpenClSource.ofResource(OpenClKernelTest.class, "kernels.cl").withOptions(OPTIONS);
    private static final Range TWO = Range.of(2);

    private final int[] source = {1, 2};
    private final int[] target = {0, 0, 7};

    private static OpenClKernel build(OpenClSource text, String name) {
        assumeTrue(onOpenCl());
        return text.build(Device.best(), name);
    }

    private static void assertRefused(Executable action, String... words) {
        String message = assertThrows(IllegalArgumentException.class, action).getMessage();
        assertTrue(List.of(words).stream().allMatch(message::contains), message);
    }

    private static IntBuffer direct(int... values) {
        return ByteBuffer.allocateDirect(4 * values.length).order(ByteOrder.nativeOrder()).asIntBuffer().put(0, values);
    }

    @Test
    void onlyWhatIsNotConstComesBack() {
        OpenClKernel add = build(SOURCE, "add");
        Execution done = add.execute(TWO, target, source, 0);
        assertArrayEquals(new int[] {10, 20, 7}, target);
        assertEquals(List.of(add.device(), 20L, 12L),
                List.of(done.device(), done.bytesUploaded(), done.bytesDownloaded()));
        assertEquals("add(global int* target, global const int* source, int at)", add.toString());
    }

    @Test
    @SuppressWarnings("try")
    void sharesKeptArraysWithJavaKernels() {
        OpenClKernel add = build(SOURCE, "add");
        try (Resident kept = add.device().keep(source, target)) {
            launch(new ResidentTest.Fill(source), 2);
            Execution done = add.execute(TWO, target, source, 1);
            assertEquals(0, done.bytesUploaded() + done.bytesDownloaded());
            launch(new ResidentTest.Add(source, target), 2);
        }
        assertArrayEquals(new int[] {2, 21, 17}, target);
    }

    @Test
    @SuppressWarnings("try")
    void takesDirectPinnedAndKeptBuffers() {
        OpenClKernel add = build(SOURCE, "add");
        IntBuffer ints;
        try (PinnedMemory memory = add.device().allocatePinned(16)) {
            ints = memory.buffer().asIntBuffer();
            add.execute(TWO, ints.slice(1, 2), direct(1, 2).asReadOnlyBuffer(), 0);
            try (Resident kept = add.device().keep(ints)) {
                assertEquals(0, add.execute(TWO, memory.buffer(), ints.slice(0, 2), 2).bytesUploaded());
                assertRefused(() -> add.execute(TWO, ints.slice(1, 2), source, 0), "argument 1", "in the middle");
            }
            assertEquals(IntBuffer.wrap(new int[] {0, 10, 20, 100}), ints);
            assertRefused(() -> add.execute(TWO, ints, ints.slice(2, 2), 0), "argument 2", "in the middle");
        }
        assertThrows(IllegalStateException.class, () -> add.execute(TWO, ints, source, 0));
    }

    @Test
    @DisabledIfSystemProperty(named = "merapi.test.mode", matches = "oclgrind", disabledReason = "it is too slow")
    void launchesThatWriteOneArrayLoseNothing() {
        OpenClKernel add = build(SOURCE, "add");
        int[] counts = new int[3];
        IntStream.range(0, 3).mapToObj(worker -> CompletableFuture.runAsync(() -> {
            for (int round = 0; round < 200; round++) {
                if (worker == 0) {
                    launch(new ResidentTest.Add(source, counts), 1);
                } else {
                    add.execute(Range.of(1), counts, source, worker);
                }
            }
        }, task -> new Thread(task).start())).toList().forEach(CompletableFuture::join);
        assertArrayEquals(new int[] {200, 2000, 2000}, counts);
    }

    @Test
    void argumentsAreChecked() {
        OpenClKernel add = build(SOURCE, "add");
        assertRefused(() -> add.execute(TWO, target, source), "int at)", "takes 3 arguments, not 2");
        assertRefused(() -> add.execute(TWO, target, source, 0L), "argument 3 of add (int at) must be int, not long");
        assertRefused(() -> add.execute(TWO, target, source, source), "must be int, not int[]");
        assertRefused(() -> add.execute(TWO, new float[2], source, 0), "argument 1", "must be int[]", "not float[]");
        assertRefused(() -> add.execute(TWO, target, new int[1][1], 0), "argument 2", "not int[][]");
        assertRefused(() -> add.execute(TWO, 1, source, 0), "argument 1", "not int");
        assertRefused(() -> add.execute(TWO, null, source, 0), "argument 1", "is null");
        assertRefused(() -> add.execute(TWO, IntBuffer.wrap(target), source, 0), "not direct");
        assertRefused(() -> add.execute(TWO, direct(0, 0).asReadOnlyBuffer(), source, 0), "read-only");
        assertRefused(() -> add.execute(TWO, ByteBuffer.allocateDirect(8), source, 0), "byte order");
        assertArrayEquals(new int[] {0, 0, 7}, target);
    }

    @Test
    void typedefsStructsVectorsLocalMemoryAndRequiredGroups() {
        OpenClKernel mixed = build(SOURCE, "mixed");
        int[] cells = IntStream.range(0, 8).map(i -> i % 2 == 0 ? i : Float.floatToIntBits(0.5f)).toArray();
        int[] pairs = {0, 10, 0, 20, 0, 30, 0, 40};
        float[] out = new float[4];
        LocalMemory row = new LocalMemory(8);
        mixed.execute(Range.of(4), out, cells, pairs, row, 2f, true);
        assertArrayEquals(new float[] {42, 20, 86, 64}, out);
        assertRefused(() -> mixed.execute(TWO, new int[4], cells, pairs, row, 2f, true), "must be float[]");
        assertRefused(() -> mixed.execute(TWO, out, new int[3], pairs, row, 2f, true), "no multiple of 8");
        assertRefused(() -> mixed.execute(TWO, out, cells, new long[4], row, 2f, true), "must be int[]");
        assertRefused(() -> mixed.execute(TWO, out, cells, pairs, 8, 2f, true), "must be LocalMemory");
        assertRefused(() -> mixed.execute(TWO, out, cells, pairs, row, 2.0, true), "must be float, not double");
        assertRefused(() -> mixed.execute(Range.of(3), out, cells, pairs, row, 2f, true), "groups of [2, 1, 1]");
        assertRefused(() -> mixed.execute(Range.of(4).withGroup(4), out, cells, pairs, row, 2f, true), "groups of");
    }

    @ParameterizedTest
    @CsvSource({"UTF-8, true, '\r\n'", "UTF-8, false, '\r'", "UTF-16LE, true, '\r\n'", "UTF-16BE, true, '\n'"})
    void marksAndLineEndsMakeNoDifference(String charset, boolean marked, String lineEnd, @TempDir Path folder)
            throws IOException {
        try (InputStream original = getClass().getResourceAsStream("kernels.cl")) {
            String text = (marked ? "\uFEFF" : "") + new String(original.readAllBytes(), UTF_8).replace("\n", lineEnd);
            Path file = Files.write(folder.resolve("kernels.cl"), text.getBytes(charset));
            build(OpenClSource.ofFile(file).withOptions(OPTIONS), "add").execute(TWO, target, source, 0);
        }
        assertArrayEquals(new int[] {10, 20, 7}, target);
    }

    @Test
    void aHeaderIsFoundBesideItsFileAndReadAtEachBuild(@TempDir Path root) throws IOException {
        Path folder = Files.createDirectory(root.resolve("my $ kernels"));
        OpenClSource main = OpenClSource.ofFile(writeWithHeader(folder, "\uFEFF#define VALUE 1\r\n"));
        OpenClKernel first = build(main, "set");
        writeWithHeader(folder, "#define VALUE 2");
        build(main, "set").execute(Range.of(1), target, 1);
        first.execute(Range.of(1), target, 0);
        assertArrayEquals(new int[] {1, 2, 7}, target);
    }

    @Test
    void headersNestAndKeepTheirGuardsConditionsAndLineNumbers(@TempDir Path folder) throws IOException {
        Path inner = Files.createDirectory(folder.resolve("inner"));
        Files.writeString(inner.resolve("once.h"), "#pragma once\n#include \"../value.h\"\nconstant int once = 4;");
        Files.writeString(inner.resolve("more.h"), "+ 1 /* unguarded */", StandardCharsets.UTF_16);
        Files.writeString(inner.resolve("bad.h"), "\nconstant int bad = missing;");
        OpenClSource main = OpenClSource.ofFile(writeWithHeader(folder, """
                #ifndef VALUE
                #define VALUE (once * sum)
                /* #include "inner/bad.h"
                #include "inner/more.h" */
                #ifdef BAD
                #include "inner/once.h"
                #include "inner/bad.h"
                #endif
                #include "inner/once.h" /* again,
                and again */
                #include "inner/once.h"
                constant int sum = 1
                #include "inner/more.h"
                #include "inner/more.h"
                ;
                #endif"""));
        build(main, "set").execute(Range.of(1), target, 0);
        assertEquals(12, target[0]);
        if (!onSimulator()) {
            assertRefused(() -> build(main.withOptions("-DBAD"), "set"), "bad.h:2:", "bad = missing");
        }
    }

    @Test
    void aHeaderIsReadAgainOnceItsGuardIsUndefined(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("step.h"), "#ifndef STEP_H\n#define STEP_H\nto[0] += 5;\n#endif\n");
        Path main = Files.writeString(folder.resolve("main.cl"), """
                kernel void count(global int *to) {
                #include "step.h"
                #include "step.h"
                #undef STEP_H
                #include "step.h"
                }""");
        build(OpenClSource.ofFile(main), "count").execute(Range.of(1), target);
        assertEquals(10, target[0]);
    }

    private static Path writeWithHeader(Path folder, String header) throws IOException {
        Files.writeString(folder.resolve("value.h"), header);
        return Files.writeString(folder.resolve("main.cl"),
                "#include \"value.h\"\r\nkernel void set(global int *to, int at) { to[at] = VALUE; }");
    }

    @Test
    void aBuildFailureShowsTheUsersLine() {
        assumeTrue(onOpenCl() && !onSimulator(), "Oclgrind counts a failing call as a finding");
        assertRefused(() -> build(SOURCE.withOptions(""), "add"), "kernels.cl:9:", "FACTOR", "+= SCALED(source");
        OpenClSource broken = OpenClSource.of("\uFEFF\r\nkernel void k() {\r\n    missing++;\r\n}");
        assertRefused(() -> build(broken, "k"), "source.cl:3:", "missing++;");
    }

    @Test
    void otherMistakesNameTheirCause() {
        assumeTrue(onOpenCl() && !onSimulator(), "Oclgrind counts a failing call as a finding");
        assertRefused(() -> build(SOURCE, "absent"), "kernels.cl has no kernel named absent");
        assertRefused(() -> build(SOURCE, "by_value"), "float4 colour", "through a pointer");
        assertRefused(() -> build(SOURCE.withOptions("--no-such-option"), "add"), "with --no-such-option");
    }

    @Test
    void whatNeedsNoDeviceIsRefusedAnywhere(@TempDir Path folder) {
        assertRefused(() -> SOURCE.build(onOpenCl() ? Device.threadPool() : Device.best(), "add"),
                "cannot run on thread");
        assertRefused(() -> OpenClSource.ofResource(getClass(), "absent.cl"), "no resource absent.cl");
        assertRefused(() -> OpenClSource.of("k\0e\0"), "NUL");
        for (String unfinished : new String[] {"-I", "-D", "-DTILE=16\t-I \n"}) {
            assertRefused(() -> SOURCE.withOptions(unfinished), "needs a value");
        }
        assertRefused(() -> new LocalMemory(-1), "-1 bytes");
        assertThrows(NoSuchFileException.class, () -> OpenClSource.ofFile(folder.resolve("absent.cl")));
    }
}
