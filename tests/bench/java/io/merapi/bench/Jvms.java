package io.merapi.bench;

import io.merapi.bench.worker.Worker;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Starts the JVMs that measure, all with the same settings but for what a peer needs. */
final class Jvms implements AutoCloseable {
    /** The folder of Aparapi's jars. */
    static final String PEERS = "merapi.bench.peers";
    private static final Path JAVA_HOME = Path.of(System.getProperty("java.home"));
    private static final String CLASS_PATH = System.getProperty("java.class.path");
    private static final Path CUDA_LIBRARIES = Path.of("/usr/local/cuda/lib64");
    private static final Path TASKSET = Path.of("/usr/bin/taskset");

    private final Options options;
    private final Path scratch = Files.createTempDirectory("merapi-bench");

    Jvms(Options options) throws IOException {
        this.options = options;
    }

    /** The device is gpu, cpu or threads. */
    Child start(Peer peer, String device, int cores, String... more) throws IOException {
        List<String> settings = new ArrayList<>(List.of(more));
        if (peer == Peer.UNSLICED_MERAPI) {
            settings.addAll(List.of("-Dmerapi.slices=1", "-Dcom.aparapi.enableProfiling=true"));
        }
        String way = switch (peer) {
            case HAND, STREAM -> Options.nameOf(peer);
            default -> peer == Peer.APARAPI || options.sameGroups ? "given-groups" : "own-groups";
        };
        ProcessBuilder java = java(peer == Peer.APARAPI ? aparapiClassPath() : CLASS_PATH, cores, settings,
                List.of(Worker.class.getName(), way, device));
        if (peer == Peer.APARAPI) {
            helpAparapi(java.environment(), device);
        }
        return new Child(java, options.deadlineSeconds);
    }

    ProcessBuilder program(List<String> mainClassAndArguments) throws IOException {
        List<String> device = options.device.isEmpty() ? List.of() : List.of("-Dmerapi.device=" + options.device);
        return java(CLASS_PATH, options.cores, device, mainClassAndArguments);
    }

    private ProcessBuilder java(String classPath, int cores, List<String> settings, List<String> program)
            throws IOException {
        List<String> command = new ArrayList<>();
        if (cores > 0 && Files.isExecutable(TASKSET)) {
            command.addAll(List.of(TASKSET.toString(), "-c", firstProcessors(cores)));
        }
        command.addAll(List.of(JAVA_HOME.resolve("bin/java").toString(), "-cp", classPath,
                "--enable-native-access=ALL-UNNAMED", "-XX:MaxRAMPercentage=60", "-XX:+AlwaysActAsServerClassMachine",
                "-XX:-CreateCoredumpOnCrash", "-XX:ErrorFile=" + scratch.resolve("crash-%p.log"),
                "-Djava.io.tmpdir=" + scratch, "-Dmerapi.cache=off", "-Dmerapi.fallback=never"));
        if (cores > 0) {
            command.add("-XX:ActiveProcessorCount=" + cores);
        }
        System.getProperties().stringPropertyNames().stream().filter(name -> name.startsWith("merapi."))
                .forEach(name -> command.add("-D" + name + "=" + System.getProperty(name)));
        command.addAll(settings);
        command.addAll(options.jvmOptions);
        command.addAll(program);
        ProcessBuilder java = new ProcessBuilder(command);
        if (cores > 0) {
            java.environment().put("POCL_MAX_PTHREAD_COUNT", Integer.toString(cores));
            java.environment().put("POCL_CPU_MAX_CU_COUNT", Integer.toString(cores));
        }
        return java;
    }

    private static String firstProcessors(int count) throws IOException {
        String allowed = Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("Cpus_allowed_list:")).map(line -> line.split("\\s+")[1])
                .findFirst().orElse("0-" + (count - 1));
        return Arrays.stream(allowed.split(",")).map(span -> span.split("-"))
                .flatMapToInt(ends -> IntStream.rangeClosed(Integer.parseInt(ends[0]),
                        Integer.parseInt(ends[ends.length - 1])))
                .limit(count).mapToObj(Integer::toString).collect(Collectors.joining(","));
    }

    private static String aparapiClassPath() {
        return Stream.concat(Stream.of(CLASS_PATH.split(File.pathSeparator)).filter(jar -> jar.endsWith("-bench.jar")),
                Stream.of(System.getProperty(PEERS) + File.separator + "*"))
                .collect(Collectors.joining(File.pathSeparator));
    }

    /** Aparapi sees only what its loader does, and leaves the JVM's signal handlers to whichever driver takes them. */
    private void helpAparapi(Map<String, String> environment, String device) throws IOException {
        Path signalChain = JAVA_HOME.resolve("lib/libjsig.so");
        if (Files.exists(signalChain)) {
            environment.merge("LD_PRELOAD", signalChain.toString(), (old, added) -> added + ":" + old);
        }
        environment.putIfAbsent("POCL_SIGFPE_HANDLER", "0");
        Optional<String> nvidia = loadedNvidiaDriver();
        if (device.equals("gpu") && nvidia.isPresent()) {
            Path vendors = Files.createDirectories(scratch.resolve("vendors"));
            Files.writeString(vendors.resolve("nvidia.icd"), nvidia.get() + "\n");
            environment.put("OCL_ICD_VENDORS", vendors + "/"); // the one form that all loaders read
            environment.put("OCL_ICD_FILENAMES", nvidia.get());
            if (Files.exists(CUDA_LIBRARIES.resolve("libOpenCL.so.1"))) {
                environment.merge("LD_LIBRARY_PATH", CUDA_LIBRARIES.toString(), (old, added) -> added + ":" + old);
            }
        }
    }

    /** Containers often have it without an .icd file. Merapi has found it all the same, in this JVM. */
    private static Optional<String> loadedNvidiaDriver() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.contains("/libnvidia-opencl.so")).map(line -> line.substring(line.indexOf('/')))
                .findFirst();
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> files = Files.walk(scratch)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
