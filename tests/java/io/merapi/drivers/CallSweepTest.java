package io.merapi.drivers;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.api.ChildJvm;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs {@link CallSweep} for each way in which data moves. */
class CallSweepTest {
    @TempDir
    private Path folder;

    @ParameterizedTest(name = "{0}: {1}")
    @CsvSource({"transfer=staged slices=1, SMALL LARGE RESIDENT", "transfer=staged slices=5, LARGE"})
    @Tag("extended")
    void everyCallMayFail(String properties, String scenarios) throws Exception {
        sweep("", properties, scenarios, "FAIL");
    }

    /* OpenCL promises that a kernel whose queuing failed does not run. Only staged data is safe even if it does. */
    @Tag("extended")
    @ParameterizedTest(name = "{0} {1}: {2} {3}")
    @CsvSource(delimiter = '|', textBlock = """
            platforms gpu | transfer=staged slices=2    | LARGE OBJECTS HAND_WRITTEN | FAIL_LATE LOSE
            platforms gpu | transfer=auto               | NESTED PINNED PREFIX_SUM   | FAIL
            platforms gpu | transfer=in-place slices=2  | LARGE RESIDENT             | FAIL LOSE
            platforms gpu | memory.limit=256k           | LARGE                      | FAIL
            platforms cpu | transfer=shared slices=2    | LARGE RESIDENT             | FAIL LOSE
            remote        | slices=2                    | LARGE RESIDENT             | VANISH
            platforms gpu | device.timeout=0.1 slices=2 | LARGE                      | STALL HANG
            """)
    void everyCallMayGoWrongOnEveryRoute(String offer, String properties, String scenarios, String faults)
            throws Exception {
        sweep(offer, properties, scenarios, faults);
    }

    private void sweep(String offer, String properties, String scenarios, String faults) throws Exception {
        String driver = FaultyDriver.install(folder.resolve("faulty.so"), offer);
        // Under -Xcheck:jni every array is staged.
        ChildJvm jvm = new ChildJvm(folder).option("-Dmerapi.opencl.library=" + driver).option("-Dmerapi.cache=off")
                .option("-Dmerapi.rebuild=always")
                .option(properties.contains("staged") ? "-XX:+CheckJNICalls" : "-XX:-CheckJNICalls");
        for (String property : properties.split(" +")) {
            jvm.option("-Dmerapi." + property);
        }
        List<String> lines = jvm.run(CallSweep.class, driver, scenarios, faults).succeeded().out().lines().toList();
        assertEquals(Scenario.parse(scenarios).size(), lines.size(), lines::toString);
        lines.forEach(line -> assertTrue(line.contains("FELL_BACK") || line.contains("THREW"), line));
    }
}
