package io.merapi.tracing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;

import io.merapi.api.ChildJvm;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.ResourceBundle;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tracing that is off, misspelt or impossible does not disturb the program. */
class SettingsTest {
    @TempDir
    private Path folder;

    /** An application's own logging. */
    public static final class Finder extends System.LoggerFinder {
        @Override
        public System.Logger getLogger(String name, Module module) {
            return new Printer(name);
        }
    }

    private record Printer(String getName) implements System.Logger {
        @Override
        public boolean isLoggable(Level level) {
            return getName.startsWith("io.merapi"); // newer JDKs log System.exit
        }

        @Override
        public void log(Level level, ResourceBundle bundle, String message, Throwable thrown) {
            System.out.println(getName + " " + level + " " + message.lines().findFirst().orElseThrow());
        }

        @Override
        public void log(Level level, ResourceBundle bundle, String format, Object... parameters) {
            log(level, bundle, format, (Throwable) null);
        }
    }

    @Test
    void whenOffNothingIsLoadedButTheSwitches() throws Exception {
        String loaded = new ChildJvm(folder).option("-verbose:class").option("-Dmerapi.cache=off")
                .run(Workload.class, "source").succeeded().out();
        assertEquals(Set.of("FlightEvents$Recorder", "Observer", "Property", "Tracing"),
                Pattern.compile("\\] io\\.merapi\\.internal\\.diagnostics\\.(\\S+)").matcher(loaded).results()
                        .map(match -> match.group(1)).collect(Collectors.toSet()));
        assertFalse(loaded.contains("java.util.logging.LogManager") || loaded.contains("jdk.jfr.internal"), loaded);
    }

    @Test
    void misspellingsGetTheChoices() throws Exception {
        assertLinesMatch(List.of(
                "io.merapi WARNING -Dmerapi.fallbak is unknown and has no effect. Did you mean merapi.fallback"
                        + " \\(allow or never\\)\\? The properties are merapi.cache, .*",
                "io.merapi WARNING -Dmerapi.trace can be calls, a file whose name ends in .json or off, not call",
                "io.merapi WARNING -Dmerapi.profile can be true or false, not yes",
                "io.merapi WARNING -Dmerapi.dump can be a folder, not empty"),
                onBareRuntime("-Dmerapi.fallbak=never", "-Dmerapi.trace=call", "-Dmerapi.profile=yes", "-Dmerapi.dump",
                        "-Dmerapi.device=threads").run(Workload.class, "lambda").succeeded().out().lines().toList());
    }

    @Test
    void unwritablePathsGetAWarningAndTheRestGoesOn() throws Exception {
        Files.writeString(folder.resolve("file"), "mine");
        ChildJvm.Result result = onBareRuntime("-Dmerapi.trace=file/t.json", "-Dmerapi.dump=file",
                "-Dmerapi.profile=TRUE", "-Dmerapi.cache=off").run(Workload.class, "source", "fallback").succeeded();
        assertLinesMatch(List.of("io.merapi WARNING -Dmerapi.trace=file/t.json cannot be written, .*",
                "io.merapi WARNING -Dmerapi.dump=file saves nothing, .*",
                "io.merapi WARNING .*Untranslatable runs on the thread pool: .*"), result.out().lines().toList());
        assertLinesMatch(List.of("Merapi profile: .*", ">>>>", "fill .*, 1 launch on .*", ">>>>"), result.errorLines());
        assertEquals("mine", Files.readString(folder.resolve("file")));
    }

    /** It has neither Flight Recorder nor java.util.logging. */
    private ChildJvm onBareRuntime(String... options) throws Exception {
        Path services = Files.createDirectories(folder.resolve("META-INF/services"));
        Files.writeString(services.resolve(System.LoggerFinder.class.getName()), Finder.class.getName());
        ChildJvm jvm = new ChildJvm(folder).option("--limit-modules=java.base")
                .option("--class-path=" + folder + File.pathSeparator + System.getProperty("java.class.path"));
        List.of(options).forEach(jvm::option);
        return jvm;
    }
}
