package io.merapi.runner;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The release's check of what a library needs, on this build's own programs. It needs a checkout. */
@Tag("extended")
class GlibcCheckTest {
    @ParameterizedTest
    @CsvSource({"2.100, cltest, 0, ''", "2.9, cltest, 1, 'which is newer than 2.9: '",
        "2.100, merapic, 1, needs libz.so.1", "2.100, merapi.jar, 1, Not an ELF file"})
    void judges(String oldest, String file, int status, String words) throws IOException {
        Process check = new ProcessBuilder(System.getProperty("merapi.test.root") + "/ant/check-glibc", oldest,
                System.getProperty("merapi.test.dist") + "/" + file).redirectErrorStream(true).start();
        String output = new String(check.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertEquals(status, check.onExit().join().exitValue(), output);
        assertTrue(output.contains(words), output);
    }
}
