package io.merapi.api;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.fail;

import io.merapi.runner.Patience;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A JVM of its own, for what is decided once per process. It inherits this one's drivers but not its properties. */
public final class ChildJvm {
    public static final Path MERAPI_JAR = Path.of(System.getProperty("merapi.test.dist"), "merapi.jar");
    private static final long DEADLINE_SECONDS = 120L * Patience.FACTOR;

    private final Path folder;
    private final ProcessBuilder builder = new ProcessBuilder();
    private final List<String> options = new ArrayList<>(List.of("-Xcheck:jni", "-XX:TieredStopAtLevel=1",
            // Turns off the periodic check of signal handlers, whose report would now and then mix with the output.
            "-XX:+AllowUserSignalHandlers",
            "--enable-native-access=ALL-UNNAMED", "-cp", System.getProperty("java.class.path"),
            "-Djava.util.logging.SimpleFormatter.format=%3$s: %5$s%n"));
    private List<String> wrapper = List.of();
    private Path javaHome = Path.of(System.getProperty("java.home"));

    /** What the JVM printed and how it ended. */
    public record Result(int status, String out, String err) {
        public Result succeeded() {
            assertEquals(0, status, out + err);
            assertFalse((out + err).contains("in native method"), out + err);
            return this;
        }

        public List<String> errorLines() {
            return err.lines().toList();
        }
    }

    /** The JVM will run in folder. */
    public ChildJvm(Path folder) {
        this.folder = folder;
        builder.environment().keySet().removeAll(List.of("JDK_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS"));
    }

    public ChildJvm option(String option) {
        options.add(option);
        return this;
    }

    public ChildJvm withoutNativeAccess() {
        options.remove("--enable-native-access=ALL-UNNAMED");
        return this;
    }

    public ChildJvm environment(String name, String value) {
        builder.environment().put(name, value);
        return this;
    }

    /** Starts the JVM through a command that takes it as its last arguments. */
    public ChildJvm under(String... command) {
        wrapper = List.of(command);
        return this;
    }

    public ChildJvm javaHome(Path home) {
        javaHome = home;
        return this;
    }

    /** Hides all drivers but the libraries named. */
    public ChildJvm drivers(String... libraries) throws IOException {
        Path vendors = Files.createTempDirectory(folder, "vendors");
        for (String library : libraries) {
            Files.writeString(Files.createTempFile(vendors, "driver", ".icd"), library + "\n");
        }
        builder.environment().remove("OCL_ICD_FILENAMES");
        return environment("OCL_ICD_VENDORS", vendors + "/");
    }

    public Result run(Class<?> main, String... arguments) throws IOException, InterruptedException {
        List<String> program = new ArrayList<>(List.of(main.getName()));
        program.addAll(List.of(arguments));
        return run(program);
    }

    public Result run(List<String> program) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(javaHome.resolve("bin/java").toString()));
        command.addAll(0, wrapper);
        command.addAll(options);
        command.addAll(program);
        Path out = Files.createTempFile(folder, "out", ".txt");
        Path err = Files.createTempFile(folder, "err", ".txt");
        Process process = builder.command(command).directory(folder.toFile())
                .redirectOutput(out.toFile()).redirectError(err.toFile()).start();
        if (!process.waitFor(DEADLINE_SECONDS, TimeUnit.SECONDS)) {
            process.descendants().forEach(ProcessHandle::destroyForcibly); // a wrapper has children
            process.destroyForcibly().waitFor();
            fail("the JVM did not end: " + Files.readString(out) + Files.readString(err));
        }
        return new Result(process.exitValue(), Files.readString(out), Files.readString(err));
    }
}
