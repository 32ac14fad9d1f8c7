package io.merapi.internal.opencl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.Device;
import io.merapi.Parallel;
import io.merapi.PinnedMemory;
import io.merapi.api.ChildJvm;
import java.io.IOException;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each way of moving arrays under each collector. PoCL alone would hide most mistakes, so the ways are forced. */
class TransferTest {
    private static final String REAL_PINS = "-XX:-CheckJNICalls";
    private static final List<String> CONCURRENT_COLLECTORS = List.of("Z", "Shenandoah");

    @TempDir
    Path folder;

    private ChildJvm jvm(String collector, String way) {
        return new ChildJvm(folder).option("-XX:+Use" + collector + "GC").option("-Xms16m").option("-Xmx512m")
                .option("-XX:MinHeapFreeRatio=1").option("-XX:MaxHeapFreeRatio=2") // gives pages back eagerly
                .option("-Dmerapi.fallback=never").option("-Dmerapi.transfer=" + way);
    }

    private static List<String> waysTaken(ChildJvm jvm) throws IOException, InterruptedException {
        List<String> lines = jvm.run(TransferProgram.class).succeeded().out().lines().toList();
        return List.of(lines.get(lines.size() - 1).split(" "));
    }

    private static void checkWays(ChildJvm jvm, String collector, String way) throws IOException, InterruptedException {
        List<String> taken = waysTaken(jvm.option(REAL_PINS));
        String context = collector + ", " + way + ": " + taken;
        boolean mayLock = !CONCURRENT_COLLECTORS.contains(collector);
        switch (way) {
            case "in-place" -> assertEquals(mayLock, taken.contains("in-place"), context);
            case "auto" -> assertTrue(taken.contains("staged") && (mayLock || !taken.contains("in-place")), context);
            default -> assertEquals(List.of(way), taken, context);
        }
    }

    @ParameterizedTest
    @CsvSource({"G1, auto", "G1, staged", "G1, in-place", "G1, shared", "Parallel, in-place", "Serial, in-place",
        "Z, in-place", "Shenandoah, in-place"})
    @Tag("extended")
    void arraysSurviveTheCollector(String collector, String way) throws IOException, InterruptedException {
        String slices = "auto".equals(way) || "Serial".equals(collector) ? "auto" : "5";
        checkWays(jvm(collector, way).option("-Dmerapi.slices=" + slices), collector, way);
    }

    @ParameterizedTest
    @CsvSource({"in-place, staged", "shared, shared"})
    @Tag("extended")
    void aPinThatIsACopyIsNeverLocked(String way, String taken) throws IOException, InterruptedException {
        assertEquals(List.of(taken), waysTaken(jvm("G1", way)));
    }

    @Test
    void aRuntimeWithoutManagementClassesStages() throws IOException, InterruptedException {
        assertEquals(List.of("staged"),
                waysTaken(jvm("G1", "in-place").option(REAL_PINS).option("--limit-modules=java.base")));
    }

    static final class MovesPinnedMemory {
        public static void main(String[] arguments) {
            int length = 1 << 18;
            long bytes = (long) length * Integer.BYTES;
            int inPlace = Collector.WAYS.indexOf("in-place");
            try (PinnedMemory memory = Device.best().allocatePinned((int) bytes)) {
                IntBuffer values = memory.buffer().asIntBuffer();
                Parallel.forEach(length, i -> values.put(i, values.get(i) + i));
                assertEquals(length - 1, values.get(length - 1));
                assertEquals(2 * bytes, Collector.bytesMoved(inPlace), "by the first launch");
                Device.best().keep(values).close();
                assertEquals(3 * bytes, Collector.bytesMoved(inPlace), "and by keep");
            }
        }
    }

    @Test
    void pinnedMemoryIsNotStagedEvenAtFirst() throws IOException, InterruptedException {
        jvm("G1", "in-place").run(MovesPinnedMemory.class).succeeded();
    }

    @Test
    void aMisspeltWayListsTheChoices() throws IOException, InterruptedException {
        String errors = jvm("G1", "inplace").run(TransferProgram.class).err();
        assertTrue(errors.contains("auto, staged, in-place or shared"), errors);
    }

    @Test
    @Tag("extended")
    void everyWayWorksUnderEveryCollectorOfEveryJdk() throws IOException, InterruptedException {
        assertTrue(Device.best().isOpenCl());
        List<Path> homes = jdks();
        assertFalse(homes.isEmpty());
        for (Path home : homes) {
            for (String collector : List.of("G1", "Parallel", "Serial", "Z", "Shenandoah")) {
                for (String way : List.of("auto", "in-place", "shared")) {
                    checkWays(jvm(collector, way).javaHome(home), collector, way);
                }
            }
        }
    }

    /** This JDK and those beside it that can run Merapi. */
    private static List<Path> jdks() throws IOException {
        try (Stream<Path> siblings = Files.list(Path.of(System.getProperty("java.home")).getParent())) {
            return siblings.filter(home -> !Files.isSymbolicLink(home) && isRecentJdk(home)).sorted().toList();
        }
    }

    private static boolean isRecentJdk(Path home) {
        try (Stream<String> lines = Files.lines(home.resolve("release"))) {
            return lines.anyMatch(line -> line.matches("JAVA_VERSION=\"(1[7-9]|[2-9]\\d).*"));
        } catch (IOException notAJdk) {
            return false;
        }
    }
}
