package io.merapi.tracing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.api.ChildJvm;
import io.merapi.tracing.TimelineFile.Span;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One JVM launches in every way, with the timeline, the profile, the dump and Flight Recorder all on. */
class TracedRunTest {
    private static final String STEP = Workload.Step.class.getName();
    private static final String ADAPTED = Workload.Adapted.class.getName();
    private static final String REFUSED = Workload.Untranslatable.class.getName();
    private static final String STRAY = "io.merapi.tracing." + Workload.ODD_NAME;
    private static final String LAMBDA = Workload.class.getName() + "$$Lambda";
    private static final String SCAN = "io.merapi.internal.algorithms.PrefixSum";
    private static final long GRID_BYTES = (long) Workload.SIZE * Integer.BYTES;
    private static final Map<String, Long> BUILT = Map.of(STEP, 1L, ADAPTED, 1L, STRAY, 1L, LAMBDA, 1L, SCAN, 1L,
            "fill", 1L);
    /** The refused kernel counts for the device and for the thread pool. */
    private static final Map<String, Long> LAUNCHED = Map.of(STEP, Workload.LAUNCHES + 1L, ADAPTED, 1L, STRAY, 1L,
            LAMBDA, 1L, SCAN, 1L, "fill", 1L, REFUSED, 2L);

    private static Path folder;
    private static String printed;
    private static List<Span> spans;
    private static List<RecordedEvent> events;

    @BeforeAll
    static void runWorkload(@TempDir Path temporary) throws Exception {
        folder = temporary;
        Files.writeString(folder.resolve("time line.json"), "an older and longer file ".repeat(10_000));
        // Without the JDK's own events, which take a while to set up.
        printed = new ChildJvm(folder).option("-XX:StartFlightRecording=filename=run.jfr,settings=none,"
                        + "+io.merapi.Compile#enabled=true,+io.merapi.Launch#enabled=true,"
                        + "+io.merapi.Fallback#enabled=true")
                .option("-Dmerapi.trace=time line.json").option("-Dmerapi.profile=true").option("-Dmerapi.dump=a/b")
                .option("-Dmerapi.transfer=staged").option("-Dmerapi.slices=2").option("-Dmerapi.cache=off")
                .option("-Duser.language=de").option("-Dfile.encoding=UTF-8").option("-Dstderr.encoding=UTF-8")
                .run(Workload.class, "steps", "keep", "lambda", "scan", "source", "adapter", "fallback", "stray")
                .succeeded().err();
        spans = TimelineFile.read(folder.resolve("time line.json"));
        events = RecordingFile.readAllEvents(folder.resolve("run.jfr"));
    }

    @Test
    void theTimelineHasEachLaunchOnItsThread() {
        assertEquals(LAUNCHED, countsOf(spans("launch"), Span::name));
        assertEquals(List.of(Workload.THREAD.replace("\ud800", "\ufffd")),
                spans("launch").map(Span::trackName).distinct().toList());
        assertEquals(List.of("threw java.lang.ArrayIndexOutOfBoundsException"), spans("launch")
                .filter(span -> span.name().equals(STRAY)).map(span -> span.details().get("outcome")).toList());
        assertEquals(Map.of(REFUSED, 1L), countsOf(spans("fallback"), span -> span.details().get("kernel")));
    }

    @Test
    void theTimelineHasTranslationsAndBuilds() {
        assertEquals(BUILT, countsOf(spans("build"), span -> span.details().get("kernel")));
        assertEquals(Map.of(STEP, 1L, ADAPTED, 1L, STRAY, 1L, LAMBDA, 1L, SCAN, 1L, REFUSED, 1L),
                countsOf(spans("translation"), span -> span.details().get("kernel")));
    }

    @Test
    void theTimelineHasEachSliceAndByteWithinItsLaunch() {
        assertEquals(BUILT.keySet(), countsOf(spans("kernel"), Span::name).keySet());
        assertEquals(2 * LAUNCHED.get(STEP), countsOf(spans("kernel"), Span::name).get(STEP));
        for (String name : List.of("upload grid", "download grid")) {
            assertEquals(Workload.LAUNCHES * GRID_BYTES, spans("transfer").filter(span -> span.name().equals(name))
                    .mapToLong(span -> span.number("bytes")).sum(), name);
        }
        spans("kernel").forEach(kernel -> assertTrue(kernel.trackName().startsWith("Queue ") && spans("launch")
                .anyMatch(launch -> launch.name().equals(kernel.name()) && launch.contains(kernel)), kernel::toString));
    }

    /** Perfetto drops a span that straddles the end of another. */
    @Test
    void spansOnOneTrackNestOrFollowEachOther() {
        for (Span one : spans) {
            assertNotNull(one.trackName(), one::toString);
            for (Span other : spans) {
                assertTrue(one.track() != other.track() || one.end() <= other.start() || other.end() <= one.start()
                        || one.contains(other) || other.contains(one), () -> one + " and " + other);
            }
        }
    }

    @Test
    void flightRecorderHasCompilesLaunchesAndFallbacks() {
        Map<String, Long> compiled = new TreeMap<>(BUILT);
        compiled.put(REFUSED, 1L);
        assertEquals(compiled, countsOf(events("Compile"), event -> event.getString("kernel")));
        assertEquals(LAUNCHED, countsOf(events("Launch"), event -> event.getString("kernel")));
        assertEquals(List.of(GRID_BYTES, GRID_BYTES, GRID_BYTES, 0L), events("Launch")
                .filter(event -> STEP.equals(event.getString("kernel"))).map(event -> event.getLong("bytesUploaded"))
                .toList());
        assertEquals(List.of(REFUSED + " M205"), events("Fallback")
                .map(event -> event.getString("kernel") + " " + event.getString("reason").substring(0, 4)).toList());
    }

    @Test
    void theProfileAccountsForEachKernel() {
        assertSection(STEP, ", 4 launches on ", "1 translation ", "1 build ", "grid: 12.0 MiB up, 12.0 MiB down");
        assertSection("Kept data", "4.0 MiB up, 4.0 MiB down");
        assertSection(SCAN, "outside launches: 3.9 KiB up, 3.9 KiB down");
        assertSection(LAMBDA, "squares: 0 B up, 32 B down");
        assertSection(ADAPTED, "ids: 0 B up, 32 B down");
        assertSection("fill", "argument 0: 32 B up, 32 B down");
        assertSection(REFUSED, "1 launch on thread pool", "* It fell back to the thread pool 1 time: M205");
        assertSection(STRAY, "few: 4 B up, 4 B down");
    }

    @Test
    void theDumpHasEachProgramUnderAHarmlessName() throws IOException {
        Map<String, String> sources = new TreeMap<>();
        try (Stream<Path> files = Files.list(folder.resolve("a/b"))) {
            for (Path file : files.toList()) {
                String name = file.getFileName().toString();
                assertTrue(name.matches("\\w+-\\p{XDigit}{16}\\.cl"), name);
                sources.put(name.substring(0, name.indexOf('-')), Files.readString(file));
            }
        }
        assertEquals(BUILT.size(), sources.size(), sources.keySet()::toString);
        assertTrue(sources.get("io_merapi_tracing_Workload_Step").contains("// Workload.java:"));
        assertTrue(sources.get("fill").matches("(?s).*kernel void fill\\(.*\n// Built with: .*-DUNUSED=1\n"));
    }

    private static void assertSection(String kernel, String... parts) {
        List<String> sections = Stream.of(printed.split("\n\n")).filter(text -> text.startsWith(kernel)).toList();
        assertEquals(1, sections.size(), printed);
        assertTrue(sections.get(0).contains(" (Workload.java:"), sections.get(0));
        Stream.of(parts).forEach(part -> assertTrue(sections.get(0).contains(part), part + " in " + sections.get(0)));
    }

    private static Stream<Span> spans(String category) {
        return spans.stream().filter(span -> span.category().equals(category));
    }

    private static Stream<RecordedEvent> events(String type) {
        return events.stream().filter(event -> event.getEventType().getName().equals("io.merapi." + type));
    }

    /** The prefix sum counts once, since the number of its kernels depends on the device. */
    private static <T> Map<String, Long> countsOf(Stream<T> things, Function<T, Object> kernel) {
        Map<String, Long> counts = things.map(kernel).map(Object::toString).collect(
                Collectors.groupingBy(name -> name.startsWith(LAMBDA) ? LAMBDA : name, Collectors.counting()));
        counts.replace(SCAN, 1L);
        return counts;
    }
}
