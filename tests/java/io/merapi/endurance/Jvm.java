package io.merapi.endurance;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts the JVMs in which the checks run. They get this one's {@code merapi.*} properties, and cannot fall back. */
record Jvm(Path home, List<String> options) {
    static Jvm current(String... options) {
        return new Jvm(Path.of(System.getProperty("java.home")), List.of(options));
    }

    static Path placeOf(Class<?> type) {
        try {
            return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The process's errors come with its output. */
    Process start(List<String> moreOptions, Class<?> main, List<String> arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(home.resolve("bin/java").toString(),
                "--enable-native-access=ALL-UNNAMED", "-cp", System.getProperty("java.class.path")));
        System.getProperties().stringPropertyNames().stream().filter(key -> key.startsWith("merapi."))
                .forEach(key -> command.add("-D" + key + "=" + System.getProperty(key)));
        command.add("-Dmerapi.fallback=never");
        command.addAll(Traps.OPTIONS);
        command.addAll(moreOptions);
        command.addAll(options);
        command.add(main.getName());
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().keySet().removeAll(List.of("JDK_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS"));
        return builder.start();
    }
}
