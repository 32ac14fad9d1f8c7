package io.merapi.parallel;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.Device;
import io.merapi.DeviceException;
import io.merapi.Parallel;
import io.merapi.Resident;
import io.merapi.api.ChildJvm;
import io.merapi.drivers.FaultyDriver;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Fails each call to the driver in turn, in operations of several launches. None may return a wrong result. */
@Tag("extended")
class FailingDeviceTest {
    private static final int SIZE = 40_009;
    private static final int[] KEYS = new Inputs(SIZE, Inputs.Kind.SPREAD).ints();

    @Test
    void anOperationStartsAgainOrThrows(@TempDir Path folder) throws Exception {
        String driver = FaultyDriver.install(folder.resolve("libfaulty.so"), "platforms gpu");
        new ChildJvm(folder).option("-Dmerapi.opencl.library=" + driver).option("-Dmerapi.parallel=blocks")
                .run(Child.class, driver).succeeded();
    }

    static final class Child {
        public static void main(String[] arguments) {
            FaultyDriver.attach(arguments[0]);
            int[] sorted = Arrays.stream(KEYS).sorted().toArray();
            int[] sums = KEYS.clone();
            Arrays.parallelPrefix(sums, Integer::sum);
            int[] positive = IntStream.range(0, SIZE).filter(i -> KEYS[i] > 0).toArray();

            // Only the last download is beyond repair.
            assertTrue(shareThatThrows(() -> {
                int[] keys = KEYS.clone();
                Parallel.sort(keys);
                assertArrayEquals(sorted, keys);
            }) < 0.1);
            assertTrue(shareThatThrows(() -> {
                int[] array = KEYS.clone();
                Parallel.prefixSum(array);
                assertArrayEquals(sums, array);
            }) < 0.5);
            assertTrue(shareThatThrows(() -> assertArrayEquals(positive, Parallel.filter(SIZE, i -> KEYS[i] > 0)))
                    < 0.5);
            assertTrue(shareThatThrows(() -> sortWithOnlyTheKeysKept(sorted)) < 1);
        }

        private static void sortWithOnlyTheKeysKept(int[] sorted) {
            int[] keys = KEYS.clone();
            int[] values = KEYS.clone();
            Resident kept = Device.best().keep(keys);
            try (kept) {
                Parallel.sort(keys, values);
            }
            assertArrayEquals(sorted, keys);
            assertArrayEquals(sorted, values);
        }

        private static double shareThatThrows(Runnable operation) {
            int thrown = 0;
            for (int call = 1; ; call++) {
                // A failure empties the pools, which would change the calls that the next run makes.
                operation.run();
                FaultyDriver.tell("fail any " + call + " -5");
                try {
                    operation.run();
                } catch (DeviceException e) {
                    thrown++;
                }
                boolean met = FaultyDriver.count("faults") > 0;
                FaultyDriver.tell("resume");
                if (!met) {
                    System.out.println(thrown + " of " + (call - 1) + " failed calls throw");
                    return (double) thrown / (call - 1);
                }
            }
        }
    }
}
