package io.merapi.internal.diagnostics;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JsonArrayFileTest {
    @Test
    void neitherASecondWriterNorAnInterruptHarmsIt(@TempDir Path folder) throws IOException {
        Path path = folder.resolve("t.json");
        Thread.currentThread().interrupt();
        try {
            JsonArrayFile first = new JsonArrayFile(path.toString(), "{\"a\":[1");
            assertThrows(IOException.class, () -> new JsonArrayFile(path.toString(), "{\"b\":[1"));
            first.append(",2");
        } finally {
            assertTrue(Thread.interrupted());
        }
        assertEquals("{\"a\":[1,2\n]}\n", Files.readString(path));
    }
}
