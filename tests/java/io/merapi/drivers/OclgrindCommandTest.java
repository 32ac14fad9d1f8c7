package io.merapi.drivers;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.merapi.Kernel;
import io.merapi.api.ChildJvm;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The way to find a race that docs/troubleshooting.md shows. */
@Tag("extended")
class OclgrindCommandTest {
    private static final Path RUNTIME = Path.of("/usr/lib/oclgrind/liboclgrind-rt.so");

    @Test
    void aRaceIsReportedWithItsSourceOnEveryRun(@TempDir Path folder) throws Exception {
        assumeTrue(Files.exists(RUNTIME), "Oclgrind is not installed");
        // These are what "oclgrind --data-races" sets.
        ChildJvm jvm = new ChildJvm(folder).drivers("libpocl.so.2").environment("LD_PRELOAD", RUNTIME.toString())
                .environment("OCLGRIND_DATA_RACES", "1").option("-Dmerapi.cache=" + folder.resolve("cache"));
        for (int run = 0; run < 2; run++) {
            ChildJvm.Result result = jvm.run(Race.class).succeeded();
            assertEquals("Oclgrind Simulator\n", result.out());
            assertTrue(result.err().contains("data race") && result.err().contains("_counts["), result.err());
        }
    }

    static final class Race {
        public static void main(String[] arguments) {
            int[] values = {3, 1, 4, 1};
            int[] counts = new int[5];
            Kernel histogram = new Kernel() {
                @Override
                public void run() {
                    counts[values[getGlobalId()]]++;
                }
            };
            System.out.println(histogram.execute(values.length).device().name());
        }
    }
}
