package io.merapi.language.random;

import io.merapi.Device;
import io.merapi.internal.DeviceGroup;
import io.merapi.language.random.indices.IndexFamily;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * A process of {@link RandomKernels}. It reads lines "check FIRST COUNT" and "shrink SEED SECONDS", and answers each
 * with one that starts with {@link #REPLY}. Its arguments are the folder for bodies that differ, the family, and the
 * launches for each body.
 */
final class Worker {
    static final String REPLY = "reply ";

    private final Path folder;
    private final Family family;

    private Worker(Path folder, Family family) {
        this.folder = folder;
        this.family = family;
    }

    public static void main(String[] arguments) throws IOException {
        Device device = Boolean.getBoolean("merapi.test.group")
                ? ((DeviceGroup) Device.group(Device.all())).alwaysSplitting() : Device.best();
        Worker worker = new Worker(Path.of(arguments[0]), arguments[1].equals("values") ? new ValueFamily()
                : new IndexFamily(Integer.parseInt(arguments[2]), (kernel, range) -> kernel.execute(device, range)));
        System.out.println(REPLY + device.name());
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = commands.readLine(); line != null; line = commands.readLine()) {
            String[] words = line.split(" ");
            long seed = Long.parseLong(words[1]);
            int amount = Integer.parseInt(words[2]);
            System.out.println(REPLY + (words[0].equals("check") ? worker.check(seed, amount)
                    : worker.shrink(seed, amount)));
        }
    }

    /** Answers with the counts, then the seeds that differ. */
    private String check(long first, int count) throws IOException {
        Counts counts = new Counts();
        StringBuilder seeds = new StringBuilder();
        for (Map.Entry<Long, String> difference : family.check(first, count, counts).entrySet()) {
            long seed = difference.getKey();
            save(seed, family.generate(seed), difference.getValue(), "");
            seeds.append(' ').append(seed);
        }
        return counts.encode() + seeds;
    }

    private String shrink(long seed, int seconds) throws IOException {
        Code methods = family.generate(seed);
        Optional<String> kind = differenceOf(seed, methods).map(Worker::kindOf);
        if (kind.isEmpty()) {
            return "differs only among the other bodies of its program";
        }
        Code smallest = Shrinker.shrink(methods,
                candidate -> differenceOf(seed, candidate).map(Worker::kindOf).equals(kind),
                Instant.now().plusSeconds(seconds));
        return "shrunk to " + save(seed, smallest, differenceOf(seed, smallest).orElse("not every time"), "-shrunk");
    }

    /** Keeps shrinking from drifting to another fault, such as from a wrong value to a refusal. */
    private static String kindOf(String difference) {
        return difference.replaceAll("[^a-zA-Z]", "").substring(0, 12);
    }

    private Optional<String> differenceOf(long seed, Code methods) {
        try {
            return family.differenceOf(seed, methods);
        } catch (IllegalArgumentException doesNotCompile) {
            return Optional.empty();
        }
    }

    /** Prints the body too, since the folder may be on a machine that is gone by the time it is read. */
    private Path save(long seed, Code methods, String difference, String suffix) throws IOException {
        String comment = difference.replaceAll("(?m)^", "// ") + "\n";
        System.err.print("// seed " + seed + suffix + "\n" + methods.indented(0) + comment);
        Files.createDirectories(folder);
        Path file = folder.resolve(seed + suffix + ".java");
        return Files.writeString(file, family.source(seed, methods) + "\n" + comment);
    }
}
