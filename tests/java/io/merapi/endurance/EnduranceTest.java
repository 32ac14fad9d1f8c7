package io.merapi.endurance;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.merapi.language.NewerJdkTest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The short forms of the checks. */
class EnduranceTest {
    private static final List<String> QUICK_START = List.of("-XX:TieredStopAtLevel=1");

    private static void assertPasses(Path javaHome, String command) throws IOException, InterruptedException {
        List<String> report = new ArrayList<>();
        boolean passed = Endurance.passes(new Jvm(javaHome, QUICK_START), List.of(command.split(" ")), report::add);
        assertTrue(passed, String.join("\n", report));
    }

    private static void assertPasses(String command) throws IOException, InterruptedException {
        assertPasses(Jvm.current().home(), command);
    }

    @Test
    @Tag("extended")
    void aCrowdGetsRightResults() throws IOException, InterruptedException {
        assertPasses("crowd seconds=1 platform=32 virtual=0 largest=100000 deadline=120");
    }

    @Test
    @Tag("extended")
    void soDoesACrowdWithVirtualThreads() throws IOException, InterruptedException {
        Optional<Path> home = NewerJdkTest.newestJdk();
        assumeTrue(home.isPresent(), "no JDK 21 or later is installed");
        assertPasses(home.get(), "crowd seconds=4 largest=300000 deadline=120");
    }

    @ParameterizedTest
    @Tag("extended")
    @ValueSource(strings = {"leaks launches=20000 kernels=3000", "loaders deployments=2", "exit runs=3"})
    void nothingIsLeftBehind(String command) throws IOException, InterruptedException {
        assertPasses(command);
    }

    @ParameterizedTest
    @ValueSource(strings = {"stampede", "crowd second=1", "crowd seconds=-1", "crowd seconds", "exit seconds=1"})
    void aBadCommandGetsTheUsage(String command) {
        assertTrue(assertThrows(IllegalArgumentException.class, () -> assertPasses(command)).getMessage()
                .contains("leaks deadline=600 kernels=100000 launches=1000000"));
    }
}
