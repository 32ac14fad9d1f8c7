package io.merapi.language;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.merapi.api.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the tests that depend on the JDK's own bytecode, or on its javac, on the newest JDK installed beside this. */
@Tag("extended")
public class NewerJdkTest {
    private static final Pattern VERSION = Pattern.compile("JAVA_VERSION=\"(\\d+)");

    public static int versionOf(Path home) {
        try {
            Matcher matcher = VERSION.matcher(Files.readString(home.resolve("release")));
            return matcher.find() && Files.exists(home.resolve("bin/javac")) ? Integer.parseInt(matcher.group(1)) : 0;
        } catch (IOException notAJdk) {
            return 0;
        }
    }

    public static Optional<Path> newestJdk() throws IOException {
        try (Stream<Path> homes = Files.list(Path.of(System.getProperty("java.home")).getParent())) {
            return homes.filter(home -> versionOf(home) >= 21).max(Comparator.comparingInt(NewerJdkTest::versionOf));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"PatternsTest,ExactMathTest,BitMethodsTest,JdkMethodsTest,ExceptionsTest,DispatchTest",
        "AtomicOperationsTest,LocalObjectsTest,ControlFlowTest,BuffersTest,PinnedMemoryTest"})
    void passes(String test, @TempDir Path folder) throws IOException, InterruptedException {
        Optional<Path> jdk = newestJdk();
        assumeTrue(jdk.isPresent(), "no JDK 21 or later is installed");
        String output = new ChildJvm(folder).javaHome(jdk.get()).option("-ea").option("-Dmerapi.fallback=never")
                .run(List.of("io.merapi.runner.JUnitMain", "kernel", test)).succeeded().out()
                .replace("[junit]", "[on " + versionOf(jdk.get()) + "]");
        assertTrue(output.contains("] passed "), output);
        assertFalse(output.contains("] FAILED ") || output.contains("] skipped "), output);
    }
}
