package io.merapi.bench.group;

import io.merapi.Device;
import io.merapi.Execution;
import io.merapi.internal.DeviceGroup;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Times a group of the machine's devices beside its lead alone. The argument is a divisor of the sizes. */
public final class GroupTable {
    private static final double LIMIT = 1.1;
    private static final int TURNS = 10;
    private static final double NANOS_PER_TURN = 50e6;
    /** A group asks a device of another kind to join the second launch of this length. */
    private static final double LONG_NANOS = 2.4e9;
    private static final int LONG_ITEMS = 8;
    private static final int LONG_LAUNCHES = 2;

    private final Device lead;
    private final DeviceGroup group;

    private GroupTable(Device lead, DeviceGroup group) {
        this.lead = lead;
        this.group = group;
    }

    public static void main(String[] arguments) {
        if (arguments.length != 1 || !arguments[0].matches("[1-9]\\d{0,6}")) {
            System.err.println("group: give a divisor of the sizes");
            System.exit(2);
        }
        Device lead = Device.best();
        List<Device> members = Device.all().stream()
                .filter(device -> lead.type() != Device.Type.CPU || device.type() == Device.Type.CPU).toList();
        if (Device.group(members) instanceof DeviceGroup group) {
            new GroupTable(lead, group).run(Integer.parseInt(arguments[0]));
        } else {
            System.out.println("\nThe table group is left out, since it needs two OpenCL devices.");
        }
    }

    private void run(int divisor) {
        System.out.println("\n" + group + ", beside " + lead + " alone. Means of all launches, trials included.\n");
        System.out.println("| Launch | Alone, ms | Group, ms | Group / alone | At most " + LIMIT
                + " | Always split, ms | The group's last launch |\n|---|--:|--:|--:|---|--:|---|");
        compare("saxpy, 1,024 floats", new Task.Saxpy(1024));
        int large = Math.max((64 << 20) / divisor, 1);
        compare(String.format(Locale.ROOT, "saxpy, %,d floats", large), new Task.Saxpy(large));
        int items = Math.max((4 << 20) / divisor, 1);
        Task.Hash hash = new Task.Hash(items);
        compare(String.format(Locale.ROOT, "%,d hashes of %,d rounds", items, hash.rounds), hash);
        compareLong(items, hash);
    }

    private void compare(String name, Task task) {
        double nanos = 0;
        task.launch(group);
        for (long start = System.nanoTime(), i = 0; i < 4 || System.nanoTime() - start < TURNS * NANOS_PER_TURN; i++) {
            task.launch(group);
            nanos = time(task, lead, 1);
        }
        int launches = (int) Math.ceil(NANOS_PER_TURN / nanos);
        double alone = 0;
        double together = 0;
        for (int turn = 0; turn < TURNS; turn++) {
            alone += time(task, lead, launches) / TURNS;
            together += time(task, group, launches) / TURNS;
        }
        Execution last = task.launchAndCheck(group);
        Device eager = group.alwaysSplitting();
        String always = task.launchAndCheck(eager).unsplitReason()
                .orElseGet(() -> String.format(Locale.ROOT, "%.4g", time(task, eager, 1) / 1e6));
        print(name, alone, together, always, last);
    }

    /** Its number of items is new to the group, whose first launches therefore count. */
    private void compareLong(int items, Task.Hash brief) {
        Task.Hash hash = new Task.Hash(LONG_ITEMS * items);
        for (double nanos = time(brief, lead, 1) * LONG_ITEMS; nanos < LONG_NANOS / 10; nanos = time(hash, lead, 1)) {
            hash.rounds *= 2;
        }
        double sample = Math.min(time(hash, lead, 1), time(hash, lead, 1));
        hash.rounds = (int) Math.min(hash.rounds * LONG_NANOS / sample, Integer.MAX_VALUE);
        double alone = time(hash, lead, 1);
        int[] expected = hash.values.clone();
        double together = 0;
        Execution last = null;
        for (int launch = 0; launch < LONG_LAUNCHES; launch++) {
            Arrays.fill(hash.values, 0);
            last = hash.launch(group);
            together += (double) last.totalTime().toNanos() / LONG_LAUNCHES;
            if (!Arrays.equals(expected, hash.values)) {
                throw new IllegalStateException("the group's results differ from its lead's: " + last);
            }
        }
        print(String.format(Locale.ROOT, "%,d hashes of %,d rounds, the first %d launches", hash.values.length,
                hash.rounds, LONG_LAUNCHES), alone, together, "", last);
    }

    private static double time(Task task, Device device, int launches) {
        long start = System.nanoTime();
        for (int launch = 0; launch < launches; launch++) {
            task.launch(device);
        }
        return (double) (System.nanoTime() - start) / launches;
    }

    private static void print(String name, double alone, double together, String always, Execution last) {
        String shares = last.shares().values().stream().map(share -> String.format(Locale.ROOT, "%.1f%%", 100 * share))
                .collect(Collectors.joining(" + "));
        System.out.printf(Locale.ROOT, "| %s | %.4g | %.4g | %.3f | %s | %s | %s |%n", name, alone / 1e6,
                together / 1e6, together / alone, together <= LIMIT * alone ? "met" : "MISSED", always,
                last.unsplitReason().orElse(shares));
    }
}
