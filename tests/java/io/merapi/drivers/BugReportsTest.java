package io.merapi.drivers;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.Device;
import io.merapi.Execution;
import io.merapi.Kernel;
import io.merapi.Range;
import io.merapi.api.ChildJvm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Machines from users' bug reports, rebuilt from faulty drivers behind the system's loader. */
@Tag("extended")
class BugReportsTest {
    private static final List<String> INFO = List.of("-jar", ChildJvm.MERAPI_JAR.toString());

    @TempDir
    private Path folder;

    @Test
    void nvidiasDriverShowsNoPlatform() throws Exception {
        ChildJvm jvm = new ChildJvm(folder).drivers(driver("libnvidia-opencl.so.1", "platforms none"));
        ChildJvm.Result result = jvm.run(ResizedGrid.class).succeeded();
        assertEquals("right on thread pool\n", result.out());
        assertContains(result.err(), "libnvidia-opencl.so.1 with CL_PLATFORM_NOT_FOUND_KHR (-1001)");
        assertContains(jvm.run(INFO).succeeded().out(), "[no-platform]: The driver in " + folder);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            names empty          | unknown
            names endless        | unknown
            strings huge         | Faulty 0 x{191}
            strings unterminated | Faulty 0
            strings binary       | Faulty 0 \\?{5} "%n\\?
            """)
    void thePlatformGivesBadStrings(String orders, String name) throws Exception {
        ChildJvm jvm = new ChildJvm(folder).drivers(driver("bad.so", orders)).option("-Dmerapi.fallback=never");
        String info = jvm.run(INFO).succeeded().out();
        assertTrue(info.matches("(?s).*\nPlatform " + name + " \\(.*\nfirstGPU: \\[0].*"), info);
        assertContains(jvm.run(ResizedGrid.class).succeeded().out(), "right on ");
    }

    @Test
    void aLaptopHasItsGpuOnTheSecondPlatformAmongBrokenAndHangingLibraries() throws Exception {
        Path strays = Files.createDirectory(folder.resolve("strays"));
        Files.writeString(strays.resolve("libOpenCL.so.1"), "left by an SDK for another processor");
        String[] drivers = {driver("laptop.so", "platforms cpu gpu; group 64; memory 67108864"), "libuninstalled.so",
            driver("stuck.so", "hang clIcdGetPlatformIDsKHR 1+")};
        ChildJvm jvm = new ChildJvm(folder).drivers(drivers).option("-Dmerapi.fallback=never")
                .option("-Dmerapi.discovery.timeout=3");

        ChildJvm.Result report = jvm.run(INFO).succeeded();
        assertContains(report.out(), "\nfirstGPU: [1] Faulty GPU 1");
        assertContains(report.err(), "libOpenCL.so.1 did not list its platforms within 3 s");
        assertContains(report.err(), "stuck.so did not list its platforms within 3 s");

        jvm.environment("LD_LIBRARY_PATH", strays.toString());
        assertEquals("right on Faulty GPU 1\n", jvm.run(ResizedGrid.class).succeeded().out());
    }

    @ParameterizedTest
    @CsvSource({"true", "false"})
    void aTestCanRearmTheDriverBetweenLaunches(boolean throughLoader) throws Exception {
        String driver = driver("faulty.so", "");
        ChildJvm jvm = throughLoader ? new ChildJvm(folder).drivers(driver)
                : new ChildJvm(folder).option("-Dmerapi.opencl.library=" + driver);
        assertEquals("Faulty GPU 0, thread pool after clEnqueueNDRangeKernel, Faulty GPU 0, misuses: 0\n",
                jvm.run(Rearmed.class, driver).succeeded().out());
    }

    private String driver(String name, String orders) throws Exception {
        return FaultyDriver.install(folder.resolve(name), orders);
    }

    private static void assertContains(String text, String part) {
        assertTrue(text.contains(part), text);
    }

    /** Adds each cell's position to it. */
    private static final class Grid extends Kernel {
        private int width;
        private int[] cells;

        @Override
        public void run() {
            cells[getGlobalId(1) * width + getGlobalId(0)] += getGlobalId(1) * width + getGlobalId(0);
        }

        Execution resizeAndRun(int newWidth, int height) {
            width = newWidth;
            cells = new int[width * height];
            Execution done = execute(Device.best(), Range.of(width, height));
            if (IntStream.range(0, cells.length).anyMatch(i -> cells[i] != i)) {
                throw new AssertionError("wrong at " + width + " x " + height);
            }
            return done;
        }
    }

    /** One kernel object, on grids that grow and shrink. */
    static final class ResizedGrid {
        public static void main(String[] arguments) {
            Grid grid = new Grid();
            grid.resizeAndRun(64, 64);
            grid.resizeAndRun(1021, 769);
            System.out.println("right on " + grid.resizeAndRun(3, 1).device().name());
        }
    }

    /** Makes the second of three launches fail. */
    static final class Rearmed {
        public static void main(String[] arguments) {
            FaultyDriver.attach(arguments[0]);
            Grid grid = new Grid();
            System.out.print(grid.resizeAndRun(8, 8).device().name());
            FaultyDriver.tell("fail clEnqueueNDRangeKernel 1+ -5");
            System.out.print(", " + grid.resizeAndRun(8, 8).device().name());
            System.out.print(" after " + FaultyDriver.firstFault().orElseThrow());
            FaultyDriver.tell("resume");
            System.out.print(", " + grid.resizeAndRun(8, 8).device().name());
            System.out.println(", misuses: " + FaultyDriver.count("misuses"));
        }
    }
}
