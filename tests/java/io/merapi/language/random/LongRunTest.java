package io.merapi.language.random;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.merapi.api.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@link RandomKernels} itself, which fails unless launches were sliced, streamed, proved and threw. */
@Tag("extended")
class LongRunTest {
    private static final String OCLGRIND = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";

    @TempDir
    Path folder;

    /** Oclgrind builds fastest, and reports on stderr any access outside a buffer. */
    @Test
    void bodiesGiveJavasResultsInEverySetting() throws IOException, InterruptedException {
        assumeTrue(Files.exists(Path.of(OCLGRIND)), "Oclgrind is not installed");
        String findings = new ChildJvm(folder).drivers(OCLGRIND).environment("OCLGRIND_NUM_THREADS", "1")
                .environment("OCLGRIND_BUILD_OPTIONS", "-cl-opt-disable")
                .run(RandomKernels.class, "first=1000", "bodies=96", "batch=12", "workers=2", "shrink=0")
                .succeeded().err();
        assertFalse(findings.matches("(?s).*(Invalid (read|write)|divergence).*"), findings);
    }

    /** Only a real driver gets small arrays packed into one buffer. */
    @Test
    void bodiesGiveJavasResultsUnslicedOnTheDriver() throws IOException, InterruptedException {
        new ChildJvm(folder).option("-Dmerapi.slices=1")
                .run(RandomKernels.class, "first=2000", "bodies=8", "batch=4", "setting=3", "workers=2", "shrink=0")
                .succeeded();
    }
}
