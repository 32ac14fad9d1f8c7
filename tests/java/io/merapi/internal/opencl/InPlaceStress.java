package io.merapi.internal.opencl;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Runs {@link StressedHeap} in a JVM for each collector, sliced and unsliced. Exits with 1 if any of them fails. */
public final class InPlaceStress {
    private static final String USAGE = """
            usage: java InPlaceStress [option=value ...]
              seconds=20      for each JVM
              mib=16          the largest array
              way=in-place    or auto, in which a device with its own memory decides for itself
              collectors=G1,Parallel,Z
              slices=1,8
              jvms=2          how many run at once""";
    private static final int GRACE_SECONDS = 100;
    private static final int HEAP_TO_ARRAY = 48;

    private final Map<String, String> options = new HashMap<>(Map.of("seconds", "20", "mib", "16", "way", "in-place",
            "collectors", "G1,Parallel,Z", "slices", "1,8", "jvms", "2"));

    private InPlaceStress() {
    }

    /** See {@link #USAGE}. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        InPlaceStress stress = new InPlaceStress();
        for (String argument : arguments) {
            if (!argument.matches("(seconds|mib|jvms)=[1-9]\\d{0,4}|way=(in-place|auto)|(collectors|slices)=[\\w,]+")) {
                System.err.println("bad option " + argument + "\n" + USAGE);
                System.exit(2);
            }
            stress.options.put(argument.split("=")[0], argument.split("=")[1]);
        }
        int failures = stress.runAll();
        System.out.println(failures + " JVMs failed");
        System.exit(failures == 0 ? 0 : 1);
    }

    private int option(String name) {
        return Integer.parseInt(options.get(name));
    }

    private int runAll() throws IOException, InterruptedException {
        List<ProcessBuilder> jvms = new ArrayList<>();
        for (String collector : options.get("collectors").split(",")) {
            for (String slices : options.get("slices").split(",")) {
                jvms.add(jvm(collector, slices));
            }
        }
        int failures = 0;
        for (int first = 0; first < jvms.size(); first += option("jvms")) {
            List<Process> running = new ArrayList<>();
            for (ProcessBuilder jvm : jvms.subList(first, Math.min(jvms.size(), first + option("jvms")))) {
                running.add(jvm.start());
            }
            for (Process process : running) {
                process.waitFor(option("seconds") + GRACE_SECONDS, TimeUnit.SECONDS);
                failures += process.destroyForcibly().waitFor() == 0 ? 0 : 1;
            }
        }
        return failures;
    }

    private ProcessBuilder jvm(String collector, String slices) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-XX:+Use" + collector + "GC",
                "-Xms16m", "-Xmx" + (HEAP_TO_ARRAY * option("mib") + 128) + "m",
                // These make each collector give pages back as soon as it can.
                "-XX:MinHeapFreeRatio=1", "-XX:MaxHeapFreeRatio=2", "-XX:-ShrinkHeapInSteps", "-XX:ZUncommitDelay=1",
                "-XX:+UseAdaptiveSizePolicyWithSystemGC",
                "--enable-native-access=ALL-UNNAMED", "-Dmerapi.fallback=never", "-Dmerapi.slices=" + slices,
                "-Dmerapi.transfer=" + options.get("way")));
        System.getProperties().stringPropertyNames().stream().filter(name -> name.startsWith("merapi."))
                .forEach(name -> command.add("-D" + name + "=" + System.getProperty(name)));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), StressedHeap.class.getName(), collector,
                options.get("seconds"), options.get("mib")));
        return new ProcessBuilder(command).inheritIO();
    }
}
