package io.merapi.spark;

import io.merapi.drivers.FaultyDriver;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.SparkConf;

/** What the tests' processes see: one OpenCL CPU and two GPUs, all of them PoCL behind the test driver. */
final class TestHost {
    static final Path DIST = Path.of(System.getProperty("merapi.test.dist"));
    static final Path WORK = Path.of(System.getProperty("merapi.test.work"));
    static final String DRIVER = installDriver();

    private TestHost() {
    }

    /** How a process ended. */
    record Ended(int status, String output, String errors) {
    }

    static SparkConf settings(String master) {
        return new SparkConf().setMaster(master).setAppName("test")
                .set("spark.driver.host", "127.0.0.1").set("spark.driver.bindAddress", "127.0.0.1")
                .set("spark.ui.enabled", "false").set("spark.sql.shuffle.partitions", "2")
                .set("spark.sql.warehouse.dir", WORK.resolve("warehouse").toString());
    }

    static ProcessBuilder withoutOpenCl(ProcessBuilder process) throws IOException {
        process.environment().put("OCL_ICD_VENDORS", Files.createDirectories(WORK.resolve("no-vendors")) + "/");
        return process;
    }

    static Ended run(ProcessBuilder builder) throws IOException, InterruptedException {
        Path output = Files.createTempFile("child", ".out");
        Path errors = Files.createTempFile("child", ".err");
        Process process = builder.redirectOutput(output.toFile()).redirectError(errors.toFile()).start();
        try {
            return new Ended(process.waitFor(), Files.readString(output, StandardCharsets.ISO_8859_1),
                    Files.readString(errors, StandardCharsets.ISO_8859_1));
        } finally {
            process.destroyForcibly();
        }
    }

    private static String installDriver() {
        try {
            Path vendors = Files.createDirectories(WORK.resolve("vendors"));
            String driver = FaultyDriver.install(WORK.resolve("libtwo_gpus.so"), "platforms cpu gpu gpu");
            Files.writeString(vendors.resolve("only.icd"), driver + "\n");
            return driver;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
