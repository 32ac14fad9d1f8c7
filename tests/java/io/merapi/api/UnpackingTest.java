package io.merapi.api;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.merapi.Device;
import io.merapi.Execution;
import io.merapi.Parallel;
import io.merapi.language.NewerJdkTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Wherever the native library cannot be unpacked, the program runs, and is told what to set. */
class UnpackingTest {
    private static final String ADVICE = "-Dmerapi.tmpdir";

    @TempDir
    private Path folder;
    private Path temporary;
    private Path home;

    @BeforeEach
    void makeFolders() throws IOException {
        temporary = Files.createDirectory(folder.resolve("temporary"));
        home = Files.createDirectory(folder.resolve("home"));
    }

    @AfterEach
    void nothingIsLeftBehind() throws IOException {
        try (Stream<Path> litter = Stream.concat(Files.list(temporary), Files.list(home))) {
            assertEquals(List.of(), litter.toList());
        }
    }

    @Test
    void aMissingTemporaryFolderEndsInAnother() throws Exception {
        assertLoaded(jvm().option("-Djava.io.tmpdir=" + folder.resolve("absent")), "through " + home,
                "absent cannot be written", ADVICE);
    }

    @Test
    void aFolderThatTheUserNamesIsTheOnlyOne() throws Exception {
        assertFellBack(jvm().option(ADVICE + "=" + folder.resolve("absent")), "absent cannot be written", ADVICE);
    }

    @Tag("extended")
    @ParameterizedTest
    @CsvSource({"ro, cannot be written", "noexec, is mounted noexec"})
    void aRestrictedMountEndsInAnotherFolder(String option, String words) throws Exception {
        assertLoaded(withMounts(option, "rw"), "through " + home, temporary + " " + words, ADVICE);
    }

    @Tag("extended")
    @Test
    void withNoFolderLeftTheThreadPoolRuns() throws Exception {
        assertFellBack(withMounts("noexec", "ro"), temporary + " is mounted noexec", home + " cannot be written",
                ADVICE);
    }

    @Tag("extended")
    @Test
    void deniedNativeAccessEndsInTheThreadPool() throws Exception {
        Optional<Path> jdk = NewerJdkTest.newestJdk().filter(home -> NewerJdkTest.versionOf(home) >= 24);
        assumeTrue(jdk.isPresent(), "no JDK 24 or later is installed");
        assertFellBack(jvm().javaHome(jdk.get()).withoutNativeAccess().option("--illegal-native-access=deny"),
                "--enable-native-access=ALL-UNNAMED");
        assertFellBack(jvm().javaHome(jdk.get()).option("--illegal-native-access=deny")
                .option("--add-modules=io.merapi").option("--module-path=" + ChildJvm.MERAPI_JAR),
                "--enable-native-access=io.merapi");
    }

    @Tag("extended")
    @Test
    void jvmsThatStartTogetherDoNotMeet() throws Exception {
        Callable<ChildJvm.Result> start = () -> jvm().run(Listing.class).succeeded();
        ExecutorService starters = Executors.newCachedThreadPool();
        try {
            for (Future<ChildJvm.Result> result : starters.invokeAll(Collections.nCopies(4, start))) {
                assertEquals(new ChildJvm.Result(0, "true\n", ""), result.get());
            }
        } finally {
            starters.shutdown();
        }
    }

    private ChildJvm jvm() {
        return new ChildJvm(folder).option("-Djava.io.tmpdir=" + temporary).option("-Duser.home=" + home)
                .option("-Dmerapi.cache=off").environment("XDG_RUNTIME_DIR", "");
    }

    /** The JVM starts in a namespace of its own, where the two folders are mounted with these options. */
    private ChildJvm withMounts(String forTemporary, String forHome) throws Exception {
        assumeTrue(new ProcessBuilder("unshare", "-rm", "true").start().waitFor() == 0, "namespaces are forbidden");
        return jvm().under("unshare", "-rm", "sh", "-ec",
                "mount -t tmpfs -o %s none temporary; mount -t tmpfs -o %s none home; exec \"$0\" \"$@\""
                        .formatted(forTemporary, forHome));
    }

    private static void assertLoaded(ChildJvm jvm, String... words) throws Exception {
        assertSaid(jvm.run(Listing.class), "true\n", words);
    }

    private static void assertFellBack(ChildJvm jvm, String... words) throws Exception {
        assertSaid(jvm.run(Squares.class), "9 on thread pool\n", words);
    }

    private static void assertSaid(ChildJvm.Result result, String out, String... words) {
        assertEquals(out, result.succeeded().out(), result.err());
        // Newer JVMs have a warning of their own.
        assertEquals(1, result.errorLines().stream().filter(line -> !line.startsWith("WARNING: java.io.tmpdir"))
                .count(), result.err());
        for (String word : words) {
            assertTrue(result.err().contains(word), word + " in " + result.err());
        }
    }

    static final class Listing {
        public static void main(String[] arguments) {
            System.out.println(Device.best().isOpenCl());
        }
    }

    static final class Squares {
        public static void main(String[] arguments) {
            int[] squares = new int[4];
            Execution done = Parallel.forEach(4, i -> squares[i] = i * i);
            System.out.println(squares[3] + " on " + done.device());
        }
    }
}
