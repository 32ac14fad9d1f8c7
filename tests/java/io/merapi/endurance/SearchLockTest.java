package io.merapi.endurance;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.merapi.Device;
import io.merapi.api.ChildJvm;
import io.merapi.drivers.FaultyDriver;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two copies of Merapi never start a driver at the same time, which PoCL does not survive. */
class SearchLockTest {
    @Test
    void aSecondLoaderWaitsUntilTheFirstHasFoundItsDevices(@TempDir Path folder) throws Exception {
        String driver = FaultyDriver.install(folder.resolve("libfaulty.so"), "hang clGetDeviceIDs 1");
        assertEquals("0 calls meanwhile\nFaulty GPU 0 (GPU)\nFaulty GPU 0 (GPU)\n", new ChildJvm(folder)
                .option("-Dmerapi.opencl.library=" + driver).run(Program.class, driver).succeeded().out());
    }

    static final class Program {
        private static final long PATIENCE_SECONDS = 15;

        private Program() {
        }

        public static void main(String[] arguments) throws Exception {
            FaultyDriver.attach(arguments[0]);
            Thread first = Threads.daemon(Program::printBestDevice);
            Verdict.require(Verdict.comesTrue(PATIENCE_SECONDS, () -> FaultyDriver.count("hanging") == 1),
                    "the first loader did not reach the driver");
            long calls = FaultyDriver.count("any");
            Thread second = Threads.daemon(Program::printBestDevice);
            Verdict.comesTrue(PATIENCE_SECONDS, () -> !second.isAlive() || waitsToSearch(second));
            System.out.println(FaultyDriver.count("any") - calls + " calls meanwhile");
            FaultyDriver.tell("resume");
            first.join();
            second.join();
        }

        private static boolean waitsToSearch(Thread thread) {
            return thread.getState() == Thread.State.BLOCKED && Arrays.stream(thread.getStackTrace()).limit(1)
                    .anyMatch(frame -> frame.getMethodName().equals("search"));
        }

        private static void printBestDevice() throws Exception {
            try (URLClassLoader loader = new URLClassLoader(new URL[] {Jvm.placeOf(Device.class).toUri().toURL()},
                    ClassLoader.getPlatformClassLoader())) {
                System.out.println(loader.loadClass(Device.class.getName()).getMethod("best").invoke(null));
            }
        }
    }
}
