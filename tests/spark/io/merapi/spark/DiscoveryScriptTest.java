package io.merapi.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.spark.TestHost.Ended;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The script away from the build's folder. {@link ClusterTest} has Spark's workers run it. */
class DiscoveryScriptTest {
    @TempDir
    private Path folder;

    private ProcessBuilder script(Path sparkHome) throws IOException {
        Path script = Files.copy(TestHost.DIST.resolve("merapi-gpus"), folder.resolve("merapi-gpus"),
                StandardCopyOption.COPY_ATTRIBUTES);
        ProcessBuilder process = new ProcessBuilder(script.toString());
        process.environment().put("SPARK_HOME", sparkHome.toString());
        return process;
    }

    private static void copyJarsAsMavenNamesThem(Path to) throws IOException {
        Files.createDirectories(to);
        Files.copy(TestHost.DIST.resolve("merapi.jar"), to.resolve("merapi-1.0.jar"));
        Files.copy(TestHost.DIST.resolve("merapi-spark.jar"), to.resolve("io.merapi_merapi-spark-1.0.jar"));
    }

    @Test
    void itFindsTheJarsInSparksFolderAndPrintsNothingButTheGpus() throws IOException, InterruptedException {
        copyJarsAsMavenNamesThem(folder.resolve("my spark/jars"));
        ProcessBuilder script = script(folder.resolve("my spark"));
        script.environment().put("JAVA_TOOL_OPTIONS", "-Xlog:gc");
        Ended ended = TestHost.run(script);
        assertEquals("{\"name\": \"gpu\", \"addresses\": [\"0\", \"1\"]}\n", ended.output(), ended.errors());
        assertEquals(0, ended.status());
    }

    @Test
    void withoutOpenClItListsNone() throws IOException, InterruptedException {
        copyJarsAsMavenNamesThem(folder);
        Ended ended = TestHost.run(TestHost.withoutOpenCl(script(folder)));
        assertEquals("{\"name\": \"gpu\", \"addresses\": []}\n", ended.output(), ended.errors());
        assertEquals(0, ended.status());
    }

    @Test
    void withoutTheJarsItSaysWhereTheyBelong() throws IOException, InterruptedException {
        Ended ended = TestHost.run(script(folder));
        assertEquals(1, ended.status());
        assertTrue(ended.errors().contains("merapi.jar and merapi-spark.jar in " + folder), ended.errors());
    }
}
