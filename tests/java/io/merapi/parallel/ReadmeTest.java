package io.merapi.parallel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.Device;
import io.merapi.api.ChildJvm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadmeTest {
    @Test
    void theFirstExampleRunsOnTheDeviceAsWritten(@TempDir Path folder) throws Exception {
        String readme = Files.readString(Path.of(System.getProperty("merapi.test.root"), "README.md"));
        Matcher example = Pattern.compile("(?s)```java\n(.*?)```").matcher(readme);
        assertTrue(example.find());
        Files.writeString(folder.resolve("Add.java"), example.group(1));
        String out = new ChildJvm(folder).option("-Dmerapi.fallback=never")
                .run(List.of("-cp", ChildJvm.MERAPI_JAR.toString(), "Add.java")).succeeded().out();
        assertEquals("[11.0, 22.0, 33.0] and 140.0 on " + Device.best(), out.strip());
    }
}
