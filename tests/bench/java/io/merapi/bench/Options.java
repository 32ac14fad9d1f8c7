package io.merapi.bench;

import io.merapi.bench.compiler.CompilerTable;
import io.merapi.bench.workloads.Case;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** The command line. */
final class Options {
    static final List<String> TABLES = List.of("gpu", "cpu", "threads", "memory", "stall", "compiler", "primitives",
            "group");
    private static final List<Peer> PEERS = List.of(Peer.MERAPI, Peer.APARAPI, Peer.HAND, Peer.STREAM);

    final List<String> tables = new ArrayList<>();
    final Set<Case> cases = EnumSet.noneOf(Case.class);
    final List<String> compilerRows = new ArrayList<>();
    final List<String> primitiveRows = new ArrayList<>();
    final List<String> jvmOptions = new ArrayList<>();
    final Set<Peer> peers = EnumSet.allOf(Peer.class);
    int divisor = 1;
    /** 0 for all. */
    int cores;
    int deadlineSeconds = 30;
    /** Empty for that of the table. */
    String device = "";
    boolean sameGroups;
    Path charts = Path.of(".");

    /** Throws IllegalArgumentException with what is wrong. */
    Options(String[] arguments) {
        for (String argument : arguments) {
            if (argument.startsWith("--")) {
                String[] parts = argument.split("=", 2);
                set(parts[0], parts.length == 2 ? parts[1] : "");
            } else {
                select(argument);
            }
        }
    }

    static String nameOf(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    static String usage() {
        return """
                usage: bench [TABLE]... [WORKLOAD]... [OPTION]...
                tables:    %s
                workloads: %s
                options:   --peers=merapi,aparapi,hand,stream --divisor=N --cores=N --device=gpu|cpu --same-groups
                           --deadline=SECONDS --jvm=OPTION --charts=FOLDER""".formatted(String.join(" ", TABLES),
                String.join(" ", Stream.concat(Arrays.stream(Case.values()).map(Options::nameOf),
                        CompilerTable.names().stream()).toList()));
    }

    boolean wants(Case kind) {
        return cases.isEmpty() || cases.contains(kind);
    }

    private void select(String word) {
        List<Case> named = Arrays.stream(Case.values()).filter(kind -> nameOf(kind).equals(word)).toList();
        if (TABLES.contains(word)) {
            tables.add(word);
        } else if (!tables.isEmpty() && tables.get(tables.size() - 1).equals("primitives")) {
            primitiveRows.add(word);
        } else if (CompilerTable.names().contains(word)) {
            compilerRows.add(word);
        } else if (!named.isEmpty()) {
            cases.addAll(named);
        } else {
            throw new IllegalArgumentException(word + " is no table and no workload");
        }
    }

    private void set(String option, String value) {
        switch (option) {
            case "--divisor" -> divisor = positive(option, value);
            case "--cores" -> cores = positive(option, value);
            case "--deadline" -> deadlineSeconds = positive(option, value);
            case "--same-groups" -> sameGroups = true;
            case "--jvm" -> jvmOptions.add(value);
            case "--charts" -> charts = Path.of(value);
            case "--peers" -> choosePeers(value);
            case "--device" -> {
                if (!value.equals("gpu") && !value.equals("cpu")) {
                    throw new IllegalArgumentException("--device takes gpu or cpu");
                }
                device = value;
            }
            default -> throw new IllegalArgumentException(option + " is no option");
        }
    }

    private void choosePeers(String names) {
        peers.clear();
        for (String name : names.split(",", -1)) {
            peers.add(PEERS.stream().filter(peer -> nameOf(peer).equals(name)).findFirst()
                    .orElseThrow(() -> new IllegalArgumentException("\"" + name + "\" is no peer")));
        }
        if (peers.contains(Peer.MERAPI)) {
            peers.add(Peer.UNSLICED_MERAPI);
        }
    }

    private static int positive(String option, String value) {
        if (!value.matches("[1-9][0-9]{0,8}")) {
            throw new IllegalArgumentException(option + " takes a positive number");
        }
        return Integer.parseInt(value);
    }
}
