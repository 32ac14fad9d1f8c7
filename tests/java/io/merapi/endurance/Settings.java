package io.merapi.endurance;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A check's name and its numbers, which default to the long form. */
record Settings(String check, Map<String, Integer> numbers) {
    private static final Map<String, Map<String, Integer>> DEFAULTS = new TreeMap<>(Map.of(
            "crowd", Map.of("seconds", 180, "platform", 16, "virtual", 16, "largest", 1 << 21, "deadline", 300),
            "leaks", Map.of("launches", 1_000_000, "kernels", 100_000, "threads", 4, "deadline", 600),
            "loaders", Map.of("deployments", 6, "deadline", 300),
            "exit", Map.of("runs", 27, "deadline", 60)));

    static Settings parse(List<String> arguments) {
        if (arguments.isEmpty() || !DEFAULTS.containsKey(arguments.get(0))) {
            throw usage();
        }
        Map<String, Integer> numbers = new TreeMap<>(DEFAULTS.get(arguments.get(0)));
        for (String argument : arguments.subList(1, arguments.size())) {
            String[] parts = argument.split("=", 2);
            if (!argument.matches("\\w+=\\d{1,9}") || numbers.put(parts[0], Integer.valueOf(parts[1])) == null) {
                throw usage();
            }
        }
        return new Settings(arguments.get(0), numbers);
    }

    int get(String name) {
        return numbers.get(name);
    }

    private static IllegalArgumentException usage() {
        StringBuilder text = new StringBuilder("usage: Endurance CHECK [NAME=NUMBER]..., with these defaults:");
        DEFAULTS.forEach((check, numbers) -> text.append("\n  ").append(new Settings(check, new TreeMap<>(numbers))));
        return new IllegalArgumentException(text.toString());
    }

    @Override
    public String toString() {
        return check + " " + numbers.toString().replaceAll("[{},]", "");
    }
}
