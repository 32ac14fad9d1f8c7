package io.merapi.bench.primitives;

import io.merapi.Device;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The figures of cub_peer.cu. The slow nvcc builds it on another core while the caller goes on. */
final class CudaPeer implements AutoCloseable {
    private static final String SOURCE = "cub_peer.cu";
    private static final Path USUAL_NVCC = Path.of("/usr/local/cuda/bin/nvcc");
    private static final int DEADLINE_SECONDS = 180;

    private final Device device;
    private final Path folder = Files.createTempDirectory("merapi-cub");
    private final Map<String, Double> figures = new HashMap<>();
    /** Null if the build did not begin. */
    private Process build;
    private String absence = "";

    CudaPeer(Device device) throws IOException {
        this.device = device;
        if (device.type() != Device.Type.GPU || !device.vendor().contains("NVIDIA")) {
            absence = "the device is no NVIDIA GPU";
            return;
        }
        try (InputStream source = CudaPeer.class.getResourceAsStream(SOURCE)) {
            Files.copy(source, folder.resolve(SOURCE));
            String nvcc = Files.isExecutable(USUAL_NVCC) ? USUAL_NVCC.toString() : "nvcc";
            build = start(nvcc, "-std=c++17", "-O2", "-arch=native", "-o", "peer", SOURCE);
        } catch (IOException e) {
            absence = e.getMessage();
        }
    }

    /** Waits for the build and runs it. The device must be idle. */
    void measure(int residentSize, int pinnedSize) throws InterruptedException {
        if (build == null) {
            return;
        }
        try {
            outputOf(build, "nvcc");
            List<String> lines = outputOf(start(folder.resolve("peer").toString(), Integer.toString(residentSize),
                    Integer.toString(pinnedSize)), SOURCE);
            if (lines.get(0).equals(device.name())) {
                lines.stream().skip(1).map(line -> line.split(" "))
                        .forEach(words -> figures.put(words[0], Double.valueOf(words[1])));
            } else {
                absence = "CUDA's first device is " + lines.get(0);
            }
        } catch (IOException e) {
            absence = e.getMessage();
        }
    }

    /** Returns NaN if there is no such figure. */
    double millis(String name) {
        return figures.getOrDefault(name, Double.NaN);
    }

    /** Returns why there are no figures, or nothing. */
    String absence() {
        return absence;
    }

    @Override
    public void close() throws IOException {
        if (build != null) {
            end(build);
        }
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                Files.delete(file);
            }
        }
        Files.delete(folder);
    }

    private Process start(String... command) throws IOException {
        return new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile()).start();
    }

    private List<String> outputOf(Process process, String name) throws IOException, InterruptedException {
        if (!process.waitFor(DEADLINE_SECONDS, TimeUnit.SECONDS)) {
            end(process);
            throw new IOException(name + " did not end in " + DEADLINE_SECONDS + " s");
        }
        List<String> lines = Files.readAllLines(folder.resolve("log"));
        if (process.exitValue() != 0) {
            throw new IOException(name + " failed: " + String.join("\n", lines));
        }
        return lines;
    }

    private static void end(Process process) {
        if (process.isAlive()) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly().onExit().join();
        }
    }
}
