package io.merapi.runner;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * One test process: a JVM in some mode, or a cmocka program.
 *
 * @param claims the folder through which it shares its classes with another JVM, or null
 */
record Job(String name, Mode mode, Options options, Path claims) {
    private static final long DEADLINE_MINUTES = 12L * Patience.FACTOR;
    private static final Path VENDORS = Path.of("/etc/OpenCL/vendors");
    private static final Path OCLGRIND = Path.of("/usr/lib/oclgrind/liboclgrind-rt-icd.so");

    /** Holds everything that the process printed. */
    Path log() {
        return options.work().resolve(name + ".log");
    }

    Verdict run() throws IOException, InterruptedException {
        Files.createDirectories(options.work());
        Path oclgrindLog = options.work().resolve(name + "-findings.log");
        Files.deleteIfExists(oclgrindLog);
        Files.deleteIfExists(log());
        ProcessBuilder builder = new ProcessBuilder(mode == Mode.C ? cCommand() : javaCommand())
                .directory(options.root().toFile()).redirectErrorStream(true).redirectOutput(log().toFile());
        chooseDrivers(builder.environment(), oclgrindLog);
        if (mode == Mode.C) {
            builder.environment().put("MERAPI_TEST_DIST", options.dist().toString());
            builder.environment().put("MERAPI_TEST_ROOT", options.root().toString());
            builder.environment().put("MERAPI_TEST_DRIVERS", options.cTests().resolve("drivers").toString());
            builder.environment().put("LD_LIBRARY_PATH", libraryPath());
            builder.environment().putIfAbsent("UBSAN_OPTIONS", "print_stacktrace=1");
            // NVIDIA's driver maps memory in the range that ASan otherwise protects.
            builder.environment().putIfAbsent("ASAN_OPTIONS", "protect_shadow_gap=0");
        }
        Process process = builder.start();
        if (!process.waitFor(DEADLINE_MINUTES, TimeUnit.MINUTES)) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly().waitFor();
            return Verdict.of(Tally.NONE, List.of("stopped after " + DEADLINE_MINUTES + " minutes"));
        }
        return mode == Mode.C
                ? Verdict.ofCmocka(read(log()), process.exitValue())
                : Verdict.ofJUnit(read(log()), process.exitValue(), read(oclgrindLog));
    }

    /** Tolerates a missing file and bytes that are not UTF-8. */
    static String read(Path file) throws IOException {
        return Files.exists(file) ? new String(Files.readAllBytes(file), StandardCharsets.UTF_8) : "";
    }

    /** The bundle brings cmocka and the sanitizers' libraries with it. */
    private String libraryPath() {
        String inherited = System.getenv().getOrDefault("LD_LIBRARY_PATH", "");
        return options.cTests().resolve("lib") + (inherited.isEmpty() ? "" : ":" + inherited);
    }

    private List<String> cCommand() {
        return List.of(options.cTests().resolve(name).toString());
    }

    private List<String> javaCommand() {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xcheck:jni", "-ea", "--enable-native-access=ALL-UNNAMED", "-Djava.awt.headless=true",
                "-XX:-OmitStackTraceInFastThrow", "-XX:ErrorFile=" + options.work().resolve("hs_err_pid%p.log"),
                "-cp", System.getProperty("java.class.path"), "-Dmerapi.cache=off",
                "-D" + Patience.PROPERTY + "=" + Patience.FACTOR,
                "-Dmerapi.test.mode=" + (mode == Mode.EXTENDED || mode == Mode.REMOTE ? Mode.DEVICE : mode),
                "-Dmerapi.test.dist=" + options.dist(), "-Dmerapi.test.root=" + options.root()));
        if (mode == Mode.REMOTE) {
            command.addAll(0, List.of(options.root().resolve("tests/remote/with-pocld").toString(),
                    options.dist().resolveSibling("conda/pocl").toString()));
        }
        if (Patience.FACTOR > 1) {
            command.add("-XX:TieredStopAtLevel=1"); // under an emulator the second JIT costs more than it saves
        }
        if (mode == Mode.DEVICE) {
            System.getProperties().stringPropertyNames().stream().filter(key -> key.startsWith("merapi."))
                    .forEach(key -> command.add("-D" + key + "=" + System.getProperty(key)));
        }
        command.add(switch (mode) {
            case THREADS -> "-Dmerapi.device=threads";
            case NO_OPENCL -> "-Dmerapi.opencl.library=" + options.work().resolve("absent/libOpenCL.so.1");
            default -> "-Dmerapi.fallback=never";
        });
        command.addAll(List.of(JUnitMain.class.getName(), mode.tags(), options.test()));
        if (claims != null) {
            command.add(claims.toString());
        }
        return command;
    }

    private void chooseDrivers(Map<String, String> environment, Path oclgrindLog) throws IOException {
        environment.put("XDG_CACHE_HOME", options.work().resolve("cache").toAbsolutePath().toString());
        environment.putIfAbsent("POCL_CACHE_DIR", options.work().resolve("pocl-cache").toString());
        if (mode == Mode.OCLGRIND) {
            useOnly(environment, List.of(installed(OCLGRIND, "oclgrind").toString()));
            environment.put("OCLGRIND_DATA_RACES", "1");
            environment.put("OCLGRIND_CHECK_API", "1");
            environment.put("OCLGRIND_LOG", oclgrindLog.toString());
            // Oclgrind aborts on some intrinsics that the optimiser emits.
            environment.put("OCLGRIND_BUILD_OPTIONS", "-cl-opt-disable");
        } else if (mode == Mode.NO_OPENCL) {
            useOnly(environment, List.of());
        } else if (options.poclOnly()) {
            useOnly(environment, Files.readAllLines(installed(VENDORS.resolve("pocl.icd"), "pocl-opencl-icd")));
        }
    }

    private void useOnly(Map<String, String> environment, List<String> driver) throws IOException {
        Path vendors = Files.createDirectories(options.work().resolve("vendors").resolve(name));
        if (!driver.isEmpty()) {
            Files.write(vendors.resolve("only.icd"), driver);
        }
        // Some loaders need the trailing slash.
        environment.put("OCL_ICD_VENDORS", vendors + "/");
        environment.remove("OCL_ICD_FILENAMES");
        environment.remove("OPENCL_VENDOR_PATH");
    }

    private static Path installed(Path file, String debianPackage) throws IOException {
        if (!Files.exists(file)) {
            throw new IOException(file + " is missing; install " + debianPackage);
        }
        return file;
    }
}
