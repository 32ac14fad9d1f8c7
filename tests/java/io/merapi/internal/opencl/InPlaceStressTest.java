package io.merapi.internal.opencl;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.merapi.api.ChildJvm;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A short run of the stress. Only a device with its own memory really locks pages, so run it long there. */
@Tag("extended")
class InPlaceStressTest {
    @Test
    void arraysSurviveHeapsThatMoveShrinkAndGrowAgain(@TempDir Path folder) throws IOException, InterruptedException {
        String report = new ChildJvm(folder).run(InPlaceStress.class, "seconds=3", "mib=3").succeeded().out();
        assertEquals(6, report.lines().filter(line -> line.contains("MiB in place")).count(), report);
    }
}
