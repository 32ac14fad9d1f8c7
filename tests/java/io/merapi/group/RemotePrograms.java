package io.merapi.group;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.Device;
import io.merapi.DeviceException;
import io.merapi.Execution;
import io.merapi.Parallel;
import io.merapi.Resident;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.atomic.AtomicBoolean;

/** The clients of {@link RemoteTest}. */
final class RemotePrograms {
    static final String SMALL_LAUNCH = "A small launch follows.";
    static final int TIMEOUT_SECONDS = 5;
    /** Generous, since it is only there to tell the deadline from none. */
    private static final long PATIENCE_NANOS = (TIMEOUT_SECONDS + 20) * 1_000_000_000L;

    private RemotePrograms() {
    }

    public static void main(String[] arguments) {
        switch (arguments[0]) {
            case "transfers" -> transfer();
            case "alone" -> loseTheOnlyDevice(arguments[1]);
            default -> loseAMember(arguments[1]);
        }
    }

    private static void transfer() {
        Mix large = new Mix(2_000_000);
        large.checkedOn(Device.best());
        Device.best().allocatePinned(1 << 20).close();
        int[][] rows = {{1}, {2}};
        int[] flat = new int[2];
        System.err.println(SMALL_LAUNCH);
        Parallel.forEach(2, i -> flat[i] = ++rows[i][0]);
        assertEquals(2 + 3 + 3, flat[0] + flat[1] + rows[1][0]);
    }

    private static void loseTheOnlyDevice(String signal) {
        Device remote = Device.best();
        Mix onlyThere = new Mix(1 << 20);
        Resident kept = remote.keep(onlyThere.values);
        assertEquals(remote, onlyThere.execute(remote, onlyThere.range()).device());

        Mix mix = new Mix(1 << 20);
        assertEquals(remote, mix.checkedOn(remote).device());
        mix.rounds = 100;
        long start = System.nanoTime();
        try {
            assertTrue(executeAndSignal(mix, remote, signal).fallbackReason().isPresent());
            mix.checkOneMoreLaunch();
        } catch (DeviceException e) {
            assertTrue(e.getMessage().contains(remote.name()), e.getMessage());
            assertTrue(mix.checkPartOfALaunch() < 1 << 20);
        }
        assertThrows(DeviceException.class, kept::close);
        assertEquals(0, onlyThere.checkPartOfALaunch());
        mix.rounds = 1;
        assertTrue(mix.checkedOn(remote).fallbackReason().isPresent());
        assertTrue(System.nanoTime() - start < PATIENCE_NANOS);
    }

    private static void loseAMember(String signal) {
        Device group = Splits.eager(Device.all().toArray(Device[]::new));
        Mix mix = new Mix(1 << 20);
        assertEquals(2, mix.checkedOn(group).shares().size());
        mix.rounds = 300;
        Execution done = executeAndSignal(mix, group, signal);
        mix.checkOneMoreLaunch();
        assertTrue(done.unsplitReason().orElseThrow().contains("(remote CPU) dropped out"), done.toString());
        assertEquals(1, mix.checkedOn(group).shares().size());
    }

    /** The server gets the signal as soon as some items have run. */
    private static Execution executeAndSignal(Mix mix, Device device, String signal) {
        AtomicBoolean sent = new AtomicBoolean();
        return mix.execute(device, mix.range(), share -> {
            if (!sent.getAndSet(true)) {
                assertTrue(share < 1, "the launch was one slice");
                signalTheServer(signal);
            }
        });
    }

    private static void signalTheServer(String signal) {
        try {
            Process kill = new ProcessBuilder("sh", "-c", "kill -" + signal + " \"$POCLD_PID\"").start();
            assertEquals(0, kill.onExit().join().exitValue());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
