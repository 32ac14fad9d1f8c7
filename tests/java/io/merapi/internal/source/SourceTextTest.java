package io.merapi.internal.source;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SourceTextTest {
    private final SourceText source = new SourceText("my$.cl", "first\r\n  second\r\n");

    @ParameterizedTest
    @ValueSource(strings = {"<kernel>", "input.cl", "/cache/pocl/tempfile_a1.cl", "/tmp/comgr-1/input/CompileSource"})
    void aLogGetsTheUsersNameAndLine(String driversName) {
        assertEquals("my$.cl:2:3: error\n    2 | second", source.annotate(driversName + ":2:3: error\n"));
    }

    @Test
    void theMarksOfJoinedFilesAreDropped() {
        assertEquals("one\ntwo", new SourceText("all.cl", "\uFEFFone\r\n" + "\uFEFFtwo").text());
    }

    @Test
    void otherFilesAndLinesThatAreShownAlreadyAreLeftAlone() {
        String log = "/include/input.cl:1:1: error\nmy$.cl:2:3: error\n  second\nmy$.cl:9:1: error";
        assertEquals(log, source.annotate(log));
    }
}
