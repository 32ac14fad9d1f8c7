package io.merapi.bench.primitives;

import io.merapi.Device;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * The figures of cub_peer.cu, which is built with the nvcc on the path.
 *
 * @param absence why there are none, if so
 */
record CudaPeer(Map<String, Double> figures, String absence) {
    private static final String SOURCE = "cub_peer.cu";
    private static final int DEADLINE_SECONDS = 180;

    static CudaPeer measure(Device device, int size) throws IOException, InterruptedException {
        if (device.type() != Device.Type.GPU || !device.vendor().contains("NVIDIA")) {
            return absent("the device is no NVIDIA GPU");
        }
        Path folder = Files.createTempDirectory("merapi-cub");
        try (InputStream source = CudaPeer.class.getResourceAsStream(SOURCE)) {
            Files.copy(source, folder.resolve(SOURCE));
            run(folder, "nvcc", "-O2", "-arch=native", "-o", "peer", SOURCE);
            List<String> lines = run(folder, folder.resolve("peer").toString(), Integer.toString(size));
            if (!lines.get(0).equals(device.name())) {
                return absent("CUDA's first device is " + lines.get(0));
            }
            Map<String, Double> figures = new HashMap<>();
            lines.stream().skip(1).map(line -> line.split(" "))
                    .forEach(words -> figures.put(words[0], Double.valueOf(words[1])));
            return new CudaPeer(figures, "");
        } catch (IOException e) {
            return absent(e.getMessage());
        } finally {
            try (Stream<Path> files = Files.list(folder)) {
                for (Path file : files.toList()) {
                    Files.delete(file);
                }
            }
            Files.delete(folder);
        }
    }

    OptionalDouble millis(String name) {
        return figures.containsKey(name) ? OptionalDouble.of(figures.get(name)) : OptionalDouble.empty();
    }

    private static CudaPeer absent(String reason) {
        return new CudaPeer(Map.of(), reason);
    }

    private static List<String> run(Path folder, String... command) throws IOException, InterruptedException {
        Path log = folder.resolve("log");
        Process process = new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true)
                .redirectOutput(log.toFile()).start();
        if (!process.waitFor(DEADLINE_SECONDS, TimeUnit.SECONDS)) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly().waitFor();
            throw new IOException(command[0] + " did not end in " + DEADLINE_SECONDS + " s");
        }
        if (process.exitValue() != 0) {
            throw new IOException(command[0] + " failed: " + Files.readString(log).strip());
        }
        return Files.readAllLines(log);
    }
}
