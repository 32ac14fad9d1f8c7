package io.merapi.api;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.Device;
import io.merapi.DeviceException;
import io.merapi.Execution;
import io.merapi.PinnedMemory;
import io.merapi.Range;
import io.merapi.Resident;
import io.merapi.api.ResidentTest.Add;
import io.merapi.language.support.Each;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Kept data and pinned memory in JVMs with other settings. */
@Tag("extended")
class ResidentProcessTest {
    @TempDir
    private Path folder;

    private ChildJvm jvm() {
        return new ChildJvm(folder).option("-Dmerapi.fallback=never");
    }

    /** PoCL shares the host's memory, which hides mistakes in transfers. */
    @ParameterizedTest
    @CsvSource({"staged, BuffersTest", "staged, PinnedMemoryTest", "in-place, ResidentTest", "staged, AsyncTest"})
    void passesWithCopiesAndSlices(String way, String test) throws Exception {
        String output = jvm().option("-XX:-CheckJNICalls").option("-Dmerapi.transfer=" + way)
                .option("-Dmerapi.slices=8").run(List.of("io.merapi.runner.JUnitMain", "kernel", test))
                .succeeded().out().replace("[junit]", "[" + way + "]");
        assertTrue(output.contains("] passed "), output);
        assertFalse(output.contains("] FAILED "), output);
    }

    @Test
    void aLaunchOnAnotherDeviceSeesPresentDataAndItsResultsAreKept() throws Exception {
        jvm().environment("POCL_DEVICES", "pthread pthread").run(TwoDevices.class).succeeded();
    }

    @Test
    void abandonedDataMakesRoom() throws Exception {
        jvm().option("-Dmerapi.memory.limit=64m").option("-XX:MaxDirectMemorySize=64m").run(Abandons.class).succeeded();
    }

    @Test
    void closedMemoryIsSafeWithoutAForeignMemoryApi() throws Exception {
        jvm().option("--limit-modules=java.base").run(ClosesPlainMemory.class).succeeded();
    }

    static final class TwoDevices {
        @SuppressWarnings("try")
        public static void main(String[] arguments) {
            Device home = Device.all().get(0);
            Device other = Device.all().get(1);
            int[] first = {1};
            int[] second = {10};
            try (Resident kept = home.keep(first, second)) {
                new Add(first, second).execute(home, Range.of(1));
                new Add(second, first).execute(other, Range.of(1));
                Execution back = new Add(first, second).execute(home, Range.of(1));
                assertEquals(4, back.bytesUploaded(), "only what the other device wrote goes up again");
                assertThrows(IllegalStateException.class, () -> other.keep(new int[9], second));
            }
            assertArrayEquals(new int[] {12, 23}, new int[] {first[0], second[0]});
            other.keep(second).close();
        }
    }

    static final class Abandons {
        @SuppressWarnings("try")
        public static void main(String[] arguments) {
            int bytes = 14 << 20;
            for (int round = 0; round < 12; round++) {
                Device.best().keep(new byte[bytes]);
                Device.best().allocatePinned(bytes);
            }
            try (Resident kept = Device.best().keep(new byte[bytes], new byte[bytes],
                    new byte[bytes], new byte[bytes])) {
                String message = assertThrows(DeviceException.class, () -> Device.best().keep(new byte[bytes]))
                        .getMessage();
                assertTrue(message.contains(bytes + " bytes") && message.contains("keeps " + 4 * bytes), message);
            }
        }
    }

    static final class ClosesPlainMemory {
        public static void main(String[] arguments) {
            PinnedMemory memory = Device.best().allocatePinned(8);
            IntBuffer ints = memory.buffer().asIntBuffer();
            Each fill = new Each(i -> ints.put(i, 7));
            fill.execute(2);
            assertEquals(7, ints.get(1));
            memory.close();
            assertThrows(IllegalStateException.class, () -> fill.execute(2));
        }
    }
}
