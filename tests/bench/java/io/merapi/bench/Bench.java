package io.merapi.bench;

import io.merapi.Device;
import io.merapi.bench.compiler.CompilerTable;
import io.merapi.bench.group.GroupTable;
import io.merapi.bench.worker.Worker;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Times Merapi beside its peers, checks every result, and prints Markdown tables. Other JVMs do the measuring. */
public final class Bench {
    private static final String PRIMITIVES = "io.merapi.bench.primitives.Primitives";
    /** A program prints a whole table, so it gets that many deadlines of a single step. */
    private static final int PROGRAM_DEADLINES = 10;

    private final Options options;
    private final Jvms jvms;

    private Bench(Options options, Jvms jvms) {
        this.options = options;
        this.jvms = jvms;
    }

    /** Exits with 1 if a result is wrong or missing, and with 2 for bad arguments. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Options options;
        try {
            options = new Options(arguments);
        } catch (IllegalArgumentException e) {
            System.err.println("bench: " + e.getMessage() + "\n" + Options.usage());
            System.exit(2);
            return;
        }
        boolean allRight;
        try (Jvms jvms = new Jvms(options)) {
            allRight = new Bench(options, jvms).run();
        }
        System.exit(allRight ? 0 : 1);
    }

    /** The device is gpu, cpu or threads. */
    static String deviceName(String device) {
        return device.equals(Worker.THREADS) ? device : find(device).orElseThrow().name().strip();
    }

    private static Optional<Device> find(String device) {
        return device.equals("gpu") ? Device.firstGPU() : Device.firstCPU();
    }

    private String openClDevice() {
        return !options.device.isEmpty() ? options.device : Device.firstGPU().isPresent() ? "gpu" : "cpu";
    }

    private boolean run() throws IOException, InterruptedException {
        List<String> tables = new ArrayList<>(options.tables);
        boolean everything = tables.isEmpty() && options.cases.isEmpty() && options.compilerRows.isEmpty();
        if (everything) {
            tables.addAll(Options.TABLES);
            tables.removeIf(table -> (table.equals("gpu") || table.equals("cpu")) && find(table).isEmpty());
        } else if (tables.isEmpty() && !options.cases.isEmpty()) {
            tables.add(openClDevice());
        }
        if (!options.compilerRows.isEmpty() && !tables.contains("compiler")) {
            tables.add("compiler");
        }
        boolean allRight = true;
        for (String table : tables) {
            allRight &= run(table);
            if (everything && table.equals(Worker.THREADS) && options.cores == 0
                    && Runtime.getRuntime().availableProcessors() > 2) {
                allRight &= new SpeedTable(options, jvms, table, 2).run();
            }
        }
        return allRight;
    }

    private boolean run(String table) throws IOException, InterruptedException {
        if (!table.equals(Worker.THREADS)) {
            String device = table.equals("cpu") || table.equals("gpu") && options.device.isEmpty() ? table
                    : openClDevice();
            if (find(device).isEmpty()) {
                System.err.println("bench: the table " + table + " needs an OpenCL " + device
                        + "; cltest says what there is");
                return false;
            }
        }
        return switch (table) {
            case "memory" -> new MemoryTable(options, jvms, openClDevice()).run();
            case "stall" -> new StallTable(options, jvms, openClDevice()).run();
            case "compiler" -> runProgram(CompilerTable.class.getName(), options.compilerRows);
            case "group" -> runProgram(GroupTable.class.getName(), List.of());
            case "primitives" -> runProgram(PRIMITIVES, options.primitiveRows);
            default -> new SpeedTable(options, jvms, table, options.cores).run();
        };
    }

    /** Its arguments are the divisor and the rows. It prints its own tables. */
    private boolean runProgram(String mainClass, List<String> rows) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(mainClass, Integer.toString(options.divisor)));
        command.addAll(rows);
        Process process = jvms.program(command).inheritIO().start();
        long seconds = (long) PROGRAM_DEADLINES * options.deadlineSeconds;
        if (!process.waitFor(seconds, TimeUnit.SECONDS)) {
            System.err.println("bench: " + mainClass + " did not end in " + seconds + " s");
            process.destroyForcibly();
        }
        System.out.println();
        return process.waitFor() == 0;
    }
}
