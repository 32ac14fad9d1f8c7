package io.merapi.bench.group;

import io.merapi.Device;
import io.merapi.Resident;
import io.merapi.internal.OpenClDevice;
import java.util.Arrays;
import java.util.Locale;

/** Times a device that pocld serves beside a local one. */
public final class RemoteTable {
    private static final int LAUNCHES = 21;

    private final Device local = find(false);
    private final Device remote = find(true);

    private RemoteTable() {
    }

    public static void main(String[] arguments) {
        new RemoteTable().run();
    }

    private static Device find(boolean isRemote) {
        return Device.all().stream().filter(device -> ((OpenClDevice) device).facts().isRemote() == isRemote)
                .findFirst().orElseThrow(() -> new IllegalStateException("this needs a local and a remote device"));
    }

    private void run() {
        System.out.println(remote + " beside " + local + ". Medians of " + LAUNCHES + " launches.\n");
        System.out.println("| Launch | Local, ms | Remote, ms | Remote / local |\n|---|--:|--:|--:|");
        compare("saxpy, 1,024 floats", new Task.Saxpy(1024));
        Task.Saxpy large = new Task.Saxpy(8 << 20);
        compare("saxpy, 8 Mi floats: 96 MiB move", large);
        print("The same, kept", keptMillis(large, local), keptMillis(large, remote));
        compare("32 Ki hashes of 4,096 rounds", new Task.Hash(32 << 10));
    }

    private void compare(String name, Task task) {
        task.launchAndCheck(local);
        task.launchAndCheck(remote);
        print(name, millis(task, local), millis(task, remote));
    }

    private static double keptMillis(Task.Saxpy task, Device device) {
        Resident kept = task.keepOn(device);
        try (kept) {
            return millis(task, device);
        }
    }

    private static double millis(Task task, Device device) {
        double[] times = new double[LAUNCHES];
        Arrays.setAll(times, launch -> task.launch(device).totalTime().toNanos() / 1e6);
        Arrays.sort(times);
        return times[LAUNCHES / 2];
    }

    private static void print(String name, double localMillis, double remoteMillis) {
        System.out.printf(Locale.ROOT, "| %s | %.3g | %.3g | %.3g |%n", name, localMillis, remoteMillis,
                remoteMillis / localMillis);
    }
}
