package io.merapi.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.Execution;
import io.merapi.Parallel;
import io.merapi.spark.TestHost.Ended;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.Test;

/** A host without OpenCL, which needs a process of its own. */
class NoOpenClTest {
    @Test
    void theThreadPoolDoesTheWorkAndSaysWhy() throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(Path.of(System.getProperty("java.home"), "bin/java").toString(),
                "-cp", System.getProperty("java.class.path")));
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-Dmerapi.fallback=allow", Program.class.getName()));
        Ended ended = TestHost.run(TestHost.withoutOpenCl(new ProcessBuilder(command)));
        assertEquals(List.of("[1, 4, 9] on thread pool, fallback true", "0 is thread pool", "1 is thread pool"),
                ended.output().lines().toList(), ended.errors());
        assertEquals(1, ended.errors().lines().filter(line -> line.contains("Spark gave a task the GPU")).count());
        assertTrue(ended.errors().contains("no usable GPU here, so tasks run on thread pool"), ended.errors());
    }

    static final class Program {
        public static void main(String[] arguments) {
            try (JavaSparkContext spark = new JavaSparkContext("local[1]", "test")) {
                System.out.println(MerapiSpark.map(spark.parallelize(List.of(new int[] {1, 2, 3})), values -> {
                    Execution done = Parallel.forEach(values.length, i -> values[i] *= values[i]);
                    return Arrays.toString(values) + " on " + done.device() + ", fallback "
                            + done.fallbackReason().isPresent();
                }).first());
            }
            System.out.println("0 is " + Task.deviceAt("0"));
            System.out.println("1 is " + Task.deviceAt("1"));
        }
    }
}
