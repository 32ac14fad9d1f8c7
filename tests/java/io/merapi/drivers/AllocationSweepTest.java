package io.merapi.drivers;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.api.ChildJvm;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs {@link AllocationSweep}, with its library ahead of the jar's on the class path. */
@Tag("extended")
class AllocationSweepTest {
    @TempDir
    private Path folder;

    @ParameterizedTest(name = "{0}: {1}")
    @CsvSource(delimiter = '|', textBlock = """
            transfer=in-place slices=3 | LARGE RESIDENT NESTED OBJECTS HAND_WRITTEN PINNED THROWING | false
            device.timeout=600         | SMALL RESIDENT                                             | true
            """)
    void everyAllocationMayFail(String properties, String scenarios, String exhausts) throws Exception {
        Path classes = folder.resolve("classes");
        String arch = System.getProperty("os.arch").replace("amd64", "x86_64");
        Path library = Files.createDirectories(classes.resolve("io/merapi/native/linux-" + arch));
        Files.copy(ChildJvm.MERAPI_JAR.getParent().resolveSibling("libmerapi_failing.so"),
                library.resolve("libmerapi.so"));
        String driver = FaultyDriver.install(folder.resolve("faulty.so"), "");
        ChildJvm jvm = new ChildJvm(folder).drivers(driver, "libuninstalled.so").option("-XX:-CheckJNICalls")
                .option("-cp").option(classes + File.pathSeparator + System.getProperty("java.class.path"))
                .option("-Dmerapi.cache=" + folder.resolve("cache"));
        for (String property : properties.split(" +")) {
            jvm.option("-Dmerapi." + property);
        }
        List<String> lines = jvm.run(AllocationSweep.class, driver, scenarios, exhausts).succeeded().out().lines()
                .toList();
        assertEquals(1 + Scenario.parse(scenarios).size(), lines.size(), lines::toString);
        lines.forEach(line -> assertTrue(line.matches("\\w+ [1-9]\\d*"), line));
    }
}
