package io.merapi.tracing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.api.ChildJvm;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What messages call the arrays that a lambda captures. */
@Tag("extended")
class CaptureNamesTest {
    private static final String PROGRAM = """
            public class Main {
                int offset = 1;

                public static void main(String[] arguments) {
                    new Main().scale(2, new float[4], new int[2]);
                }

                void scale(long factor, float[] from, int[] to) {
                    io.merapi.Parallel.forEach(2, i -> {
                        long step = factor + offset;
                        float sum = from[i] + from[i + 2];
                        to[i] = (int) (step * sum);
                    });
                }
            }
            """;

    @ParameterizedTest
    @CsvSource({"-g, from, to", "-g:lines, captured array 1 (float[]), captured array 2 (int[])"})
    void theyHaveTheirVariablesNamesOrNumbers(String debug, String first, String second, @TempDir Path folder)
            throws Exception {
        Path source = Files.writeString(folder.resolve("Main.java"), PROGRAM);
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, debug, "-cp",
                ChildJvm.MERAPI_JAR.toString(), source.toString()));
        String profile = new ChildJvm(folder).option("-Dmerapi.profile=true").option("-Dmerapi.transfer=staged")
                .option("--class-path=" + folder + File.pathSeparator + ChildJvm.MERAPI_JAR)
                .run(List.of("Main")).succeeded().err();
        assertTrue(profile.contains(" " + first + ": 16 B up, 0 B down"), profile);
        assertTrue(profile.contains(" " + second + ": 0 B up, 8 B down"), profile);
    }
}
