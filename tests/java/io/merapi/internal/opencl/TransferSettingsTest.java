package io.merapi.internal.opencl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.api.ChildJvm;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TransferSettingsTest {
    @ParameterizedTest
    @CsvSource({"'', 9223372036854775807", "1, 1", "64k, 65536", "' 3M ', 3145728", "5g, 5368709120"})
    void aLimitIsBytesWithAnOptionalUnit(String value, long bytes) {
        assertEquals(bytes, TransferSettings.parse("", value).memoryLimit());
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "-1", "k", "1.5g", "1kb", "8t", "8589934592g", "much"})
    void aBadLimitIsQuoted(String value) {
        String message = assertThrows(IllegalArgumentException.class, () -> TransferSettings.parse("", value))
                .getMessage();
        assertTrue(message.startsWith("-Dmerapi.memory.limit=" + value + " must be"), message);
    }

    @ParameterizedTest
    @CsvSource({"'', 0", "auto, 0", "1, 1", "16, 16", "99999999999, 2147483647"})
    void slicesAreACount(String value, int slices) {
        assertEquals(slices, TransferSettings.parse(value, "").slices());
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "-2", "2.5", "off"})
    void badSlicesAreQuoted(String value) {
        String message = assertThrows(IllegalArgumentException.class, () -> TransferSettings.parse(value, ""))
                .getMessage();
        assertTrue(message.startsWith("-Dmerapi.slices=" + value + " must be"), message);
    }

    @Test
    void aBadValueReachesTheCallerAsAnException(@TempDir Path folder) throws IOException, InterruptedException {
        String errors = new ChildJvm(folder).option("-Dmerapi.slices=off").run(TransferProgram.class).err();
        assertTrue(errors.contains("\"main\" java.lang.IllegalArgumentException: -Dmerapi.slices=off"), errors);
    }
}
