package io.merapi.drivers;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.DeviceException;
import io.merapi.Execution;
import io.merapi.Parallel;
import io.merapi.api.ChildJvm;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Rows come back piece by piece. Once one has arrived, a fallback would apply the kernel to it again. */
class ScatterFailureTest {
    /** Enough for three pieces. */
    private static final int INTS = 600_000;

    @TempDir
    private Path folder;

    @Test
    void aFailureAfterTheFirstRowsHaveArrivedThrows() throws Exception {
        String driver = FaultyDriver.install(folder.resolve("faulty.so"), "platforms gpu");
        new ChildJvm(folder).option("-Dmerapi.opencl.library=" + driver).option("-Dmerapi.cache=off")
                .run(Program.class, driver).succeeded();
    }

    static final class Program {
        public static void main(String[] arguments) {
            FaultyDriver.attach(arguments[0]);
            // Java copies short rows, and long ones are pinned.
            for (int width : List.of(200, 2000)) {
                int thrown = 0;
                boolean struck = true;
                for (int wait = 1; struck; wait++) {
                    FaultyDriver.tell("resume; fail clWaitForEvents " + wait + " -5");
                    thrown += launchThrows(new int[INTS / width][width]) ? 1 : 0;
                    struck = FaultyDriver.count("faults") > 0;
                }
                assertTrue(thrown > 0, "no failure came between rows of " + width);
            }
        }

        private static boolean launchThrows(int[][] rows) {
            try {
                Execution done = Parallel.forEach(rows.length, y -> rows[y][0]++);
                assertEquals(FaultyDriver.count("faults") == 0, done.device().isOpenCl(), done::toString);
                assertEquals(List.of(1), firstElements(rows));
                return false;
            } catch (DeviceException e) {
                assertTrue(e.getMessage().contains("after some of its results had arrived"), e.getMessage());
                assertEquals(List.of(1, 0), firstElements(rows));
                return true;
            }
        }

        private static List<Integer> firstElements(int[][] rows) {
            return Arrays.stream(rows).map(row -> row[0]).distinct().toList();
        }
    }
}
