package io.merapi.internal.diagnostics;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The table of properties, the code that reads them and the manual agree. */
class PropertyTableTest {
    private static final Path ROOT = Path.of(System.getProperty("merapi.test.root", "."));
    private static final String KEY = "(merapi(?:\\.[a-zA-Z]+)+)";
    private static final Set<String> KEYS =
            Arrays.stream(Property.values()).map(Property::key).collect(Collectors.toCollection(TreeSet::new));

    @Test
    void itHasExactlyWhatTheProductReads() throws IOException {
        assumeTrue(Files.isDirectory(ROOT.resolve("java")), "the bundle has no sources");
        Set<String> read = new TreeSet<>();
        try (Stream<Path> files = Stream.concat(Files.walk(ROOT.resolve("java")), Files.walk(ROOT.resolve("jni")))) {
            for (Path file : files.filter(each -> each.toString().matches(".*\\.(java|c|h)")
                    && !each.endsWith("diagnostics/Property.java")).toList()) {
                String source = Files.readString(file);
                read.addAll(find("(?:\"|-D)" + KEY, source));
                find("\\bProperty\\.([A-Z_]+)\\b", source).forEach(name -> read.add(Property.valueOf(name).key()));
            }
        }
        read.remove("merapi.jar");
        assertEquals(read, KEYS, "Property.java must list every property");
    }

    @Test
    void theManualHasARowForEach() throws IOException {
        assumeTrue(Files.isDirectory(ROOT.resolve("docs")), "the bundle has no manual");
        assertEquals(KEYS, find("(?m)^\\| `" + KEY + "` \\|", Files.readString(ROOT.resolve("docs/api.md"))));
    }

    @Test
    void onlyWhatLooksLikeOursAndIsNotGetsAWarning() {
        Set<String> names = new TreeSet<>(KEYS);
        names.addAll(List.of("java.home", "merapiX", "spark.merapi.x", "merapi.test.root", "Merapi.Trace",
                "merapi.memoryLimit", "merapi.nothing.alike"));
        assertLinesMatch(List.of("-DMerapi.Trace .* Did you mean merapi.trace \\(calls, .*",
                "-Dmerapi.memoryLimit .* Did you mean merapi.memory.limit .*",
                "-Dmerapi.nothing.alike is unknown and has no effect. The properties are .*merapi.device, .*"),
                Property.misspelt(names));
    }

    private static Set<String> find(String regex, String text) {
        return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1))
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
