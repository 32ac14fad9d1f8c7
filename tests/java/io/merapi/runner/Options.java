package io.merapi.runner;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The runner's command line. Of two options with one name the later wins. */
record Options(Path root, Path dist, Path cTests, Path work, boolean poclOnly, List<Mode> modes, String test) {
    private static final Set<String> NAMES = Set.of("root", "dist", "c-tests", "work", "drivers", "mode", "test");

    static Options parse(String... arguments) {
        Map<String, String> values = new HashMap<>(Map.of("drivers", "machine", "test", ""));
        for (String argument : arguments) {
            String[] parts = argument.split("=", 2);
            if (parts.length != 2 || !parts[0].startsWith("--") || !NAMES.contains(parts[0].substring(2))) {
                throw new IllegalArgumentException("unknown option " + argument
                        + "; use --mode=MODE,... --test=NAME[#METHOD],... --drivers=pocl|machine");
            }
            values.put(parts[0].substring(2), parts[1]);
        }
        String drivers = values.get("drivers");
        if (!drivers.equals("pocl") && !drivers.equals("machine")) {
            throw new IllegalArgumentException("unknown drivers " + drivers + "; use pocl or machine");
        }
        List<Mode> modes = Arrays.stream(required(values, "mode").split(",")).map(Mode::named).distinct().toList();
        return new Options(path(values, "root"), path(values, "dist"), path(values, "c-tests"), path(values, "work"),
                drivers.equals("pocl"), modes, values.get("test"));
    }

    private static Path path(Map<String, String> values, String name) {
        return Path.of(required(values, name)).toAbsolutePath().normalize();
    }

    private static String required(Map<String, String> values, String name) {
        if (!values.containsKey(name)) {
            throw new IllegalArgumentException("--" + name + " is missing");
        }
        return values.get(name);
    }
}
