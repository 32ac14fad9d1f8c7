package io.merapi.footprint;

import static io.merapi.footprint.Costs.assertBadIndex;
import static io.merapi.footprint.Costs.assertIntsMoved;
import static io.merapi.footprint.Costs.ints;
import static io.merapi.footprint.Costs.slices;
import static io.merapi.language.support.Launches.launch;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.DeviceException;
import io.merapi.Execution;
import io.merapi.Kernel;
import io.merapi.Range;
import io.merapi.api.ChildJvm;
import java.io.IOException;
import java.nio.IntBuffer;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Launches in slices, and data larger than the device. The settings are read once, so each has a JVM of its own. */
@Tag("extended")
class SlicesTest {
    private static final int LENGTH = 300_007;
    private static final int LIMIT = 256 * 1024;

    @TempDir
    Path folder;

    private static final class Smooth extends Kernel {
        int[] input = ints(LENGTH + 2, i -> i * i);
        final int[] output = ints(LENGTH, i -> -1);

        int at(int i) {
            return input[i] + input[i + 1] + input[i + 2];
        }

        @Override
        public void run() {
            output[getGlobalId()] = at(getGlobalId());
        }

        Execution launchAndCheck() {
            Execution execution = launch(this, LENGTH);
            assertArrayEquals(ints(LENGTH, this::at), output);
            return execution;
        }

        /** Only the last slice throws. */
        void launchWithOneTooFew() {
            int[] whole = ints(LENGTH, this::at);
            input = ints(LENGTH + 1, i -> i * i + 1);
            assertBadIndex(LENGTH + 1, LENGTH + 1, this, LENGTH);
            assertArrayEquals(ints(LENGTH, i -> i == LENGTH - 1 || output[i] == whole[i] ? whole[i] : at(i)), output);
        }
    }

    private ChildJvm jvm(String option) {
        return new ChildJvm(folder).option(option).option("-Dmerapi.cache=off").option("-Dmerapi.fallback=never");
    }

    @Test
    void slicesGiveTheResultsOfOneLaunch() throws IOException, InterruptedException {
        jvm("-Dmerapi.slices=7").option("-Dmerapi.transfer=staged").run(Sliced.class).succeeded();
    }

    static final class Sliced {
        public static void main(String[] arguments) {
            Smooth smooth = new Smooth();
            Execution execution = smooth.launchAndCheck();
            assertEquals(7, slices(execution));
            assertIntsMoved(LENGTH + 2, LENGTH, execution);
            smooth.launchWithOneTooFew();

            int[] ids = new int[64 * 40];
            assertEquals(7, slices(launch(new Kernel() {
                @Override
                public void run() {
                    ids[getGlobalId(0) * 40 + getGlobalId(1)] = getGroupId(1) * getGlobalSize(1) + getNumGroups(1);
                }
            }, Range.of(64, 40).withGroup(8, 4))));
            assertArrayEquals(ints(ids.length, i -> i % 40 / 4 * 40 + 10), ids);
        }
    }

    @Test
    void dataLargerThanTheDeviceStreamsThroughAndStillThrows() throws IOException, InterruptedException {
        jvm("-Dmerapi.memory.limit=256k").run(Streamed.class).succeeded();
    }

    static final class Streamed {
        public static void main(String[] arguments) {
            Smooth smooth = new Smooth();
            Execution execution = smooth.launchAndCheck();
            assertEquals(LIMIT, execution.device().memoryBytes());
            assertTrue(slices(execution) > 2L * LENGTH * Integer.BYTES / LIMIT, execution::toString);
            assertEquals((long) LENGTH * Integer.BYTES, execution.bytesDownloaded());
            smooth.launchWithOneTooFew();
            whatCannotStreamIsRefusedByName();
        }

        private static void whatCannotStreamIsRefusedByName() {
            int[] places = new int[1];
            IntBuffer pixels = IntBuffer.allocate(LIMIT);
            assertRefused("pixels takes 1048576 bytes", new Kernel() {
                @Override
                public void run() {
                    pixels.put(places[0], 1);
                }
            });
            int[][] left = new int[40][1000];
            int[][] right = new int[40][1000];
            assertRefused("the data in (left, right|right, left) takes 32\\d{4} bytes", new Kernel() {
                @Override
                public void run() {
                    left[0][0] = right[0][0];
                }
            });
            int[] table = new int[30_000];
            assertRefused("16\\d{4} of them for the data in left,", new Kernel() {
                @Override
                public void run() {
                    left[0][0] = table[places[0]];
                }
            });
        }

        private static void assertRefused(String nameAndSize, Kernel kernel) {
            String message = assertThrows(DeviceException.class, () -> kernel.execute(1)).getMessage();
            assertTrue(message.matches(".*" + nameAndSize + ".* " + LIMIT + " bytes"), message);
        }
    }
}
