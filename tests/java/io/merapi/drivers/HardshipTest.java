package io.merapi.drivers;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.Device;
import io.merapi.DeviceException;
import io.merapi.Execution;
import io.merapi.Parallel;
import io.merapi.Range;
import io.merapi.Resident;
import io.merapi.api.ChildJvm;
import io.merapi.language.support.Each;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Devices that are weak, lost or frozen, as a program sees them. */
@Tag("extended")
class HardshipTest {
    @TempDir
    private Path folder;

    @Test
    void aWeakDeviceRunsWhatItCanAndSaysWhatItLacks() throws Exception {
        run(Weak.class, "memory 8388608; group 16; no-doubles", "auto");
    }

    @Test
    void keptResultsOutliveAFreezeOrAreReportedLost() throws Exception {
        run(Interrupted.class, "", "1");
    }

    @Test
    void threadsKeepTheirAnswersWhileTheDeviceFreezesAndThaws() throws Exception {
        run(Crowded.class, "", "0.1");
    }

    @Test
    void aBadTimeoutGetsAWarningWithTheChoices() throws Exception {
        assertContains(new ChildJvm(folder).option("-Dmerapi.device.timeout=5s")
                .run(List.of("-jar", ChildJvm.MERAPI_JAR.toString())).succeeded().err(),
                "-Dmerapi.device.timeout can be auto, never or a number of seconds from 0.001, not 5s");
    }

    @Test
    void aDriverThatHangsAsItLoadsIsReportedBeforeTheJvmStops() throws Exception {
        String driver = FaultyDriver.install(folder.resolve("stuck.so"), "hang dlopen 1");
        Files.writeString(folder.resolve("stuck.icd"), driver);
        ProcessBuilder builder = new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Dmerapi.discovery.timeout=0.5", "-jar", ChildJvm.MERAPI_JAR.toString());
        builder.environment().put("OCL_ICD_VENDORS", folder + "/");
        Process jvm = builder.start();
        try {
            Optional<String> words = assertTimeoutPreemptively(Duration.ofMinutes(1),
                    () -> jvm.errorReader().lines().filter(line -> line.startsWith("Merapi: ")).findFirst());
            assertContains(words.orElseThrow(), " did not load within 0.5 s. An OpenCL driver hangs as it loads");
        } finally {
            jvm.destroyForcibly().waitFor();
        }
    }

    private void run(Class<?> program, String orders, String timeout) throws Exception {
        String driver = FaultyDriver.install(folder.resolve("faulty.so"), orders);
        new ChildJvm(folder).option("-Dmerapi.opencl.library=" + driver).option("-Dmerapi.device.timeout=" + timeout)
                .option("-Dmerapi.rebuild=always").run(program, driver).succeeded();
    }

    private static void assertContains(String text, String... parts) {
        Arrays.stream(parts).forEach(part -> assertTrue(text.contains(part), text));
    }

    private static Execution add(int[] values) {
        return Parallel.forEach(values.length, i -> values[i]++);
    }

    private static void assertAll(int expected, int[] values) {
        assertTrue(Arrays.stream(values).allMatch(value -> value == expected));
    }

    private static void assertOnDevice(Execution done) {
        assertEquals(Optional.empty(), done.fallbackReason());
        assertTrue(done.device().isOpenCl());
    }

    static final class Weak {
        public static void main(String[] arguments) {
            littleMemory();
            smallGroups();
            noDoubles();
        }

        private static void littleMemory() {
            int[] values = new int[3 << 20];
            assertOnDevice(add(values));
            assertAll(1, values);
            assertContains(assertThrows(DeviceException.class, () -> Device.best().keep(values)).getMessage(),
                    "12582912", "8388608");
            int[] places = {values.length - 1};
            assertContains(Parallel.forEach(1, i -> values[places[i]]++).fallbackReason().orElseThrow(),
                    "12582912", "2097152");
            assertEquals(2, values[values.length - 1]);
        }

        private static void smallGroups() {
            int[] sizes = new int[256];
            Parallel.ItemBody body = item -> sizes[item.globalId(0)] += item.localSize(0);
            assertOnDevice(Parallel.forEach(Range.of(sizes.length), body));
            assertAll(16, sizes);
            assertContains(Parallel.forEach(Range.of(sizes.length).withGroup(64), body).fallbackReason().orElseThrow(),
                    "64", "16", "Faulty GPU 0");
            assertAll(16 + 64, sizes);
            int[] ones = new int[100_000];
            Arrays.fill(ones, 1);
            assertOnDevice(Parallel.prefixSum(ones));
            assertArrayEquals(IntStream.rangeClosed(1, ones.length).toArray(), ones);
        }

        private static void noDoubles() {
            float[] floats = {1, 2};
            assertOnDevice(Parallel.forEach(2, i -> floats[i] = (float) Math.sqrt(floats[i]) / 3));
            assertArrayEquals(new float[] {1f / 3, (float) Math.sqrt(2) / 3}, floats);
            double[] doubles = {1, 2};
            assertContains(Parallel.forEach(2, i -> doubles[i] /= 3).fallbackReason().orElseThrow(),
                    "double precision", "Faulty GPU 0");
            assertArrayEquals(new double[] {1.0 / 3, 2.0 / 3}, doubles);
        }
    }

    /** What a thawed device still does must not reach slots or buffers that other launches have taken since. */
    static final class Crowded {
        private static final int THREADS = 4;
        private static volatile boolean ends;

        public static void main(String[] arguments) throws Exception {
            FaultyDriver.attach(arguments[0]);
            Interrupted.awaitDevice();
            ExecutorService pool = Executors.newFixedThreadPool(THREADS);
            List<Future<?>> workers = IntStream.range(0, THREADS)
                    .<Future<?>>mapToObj(thread -> pool.submit(() -> work(thread))).toList();
            pool.shutdown();
            try {
                for (String function : List.of("WriteBuffer", "NDRangeKernel", "ReadBuffer")) {
                    FaultyDriver.tell("stall clEnqueue" + function + " 5");
                    while (add(new int[1000]).device().isOpenCl()) {
                        Thread.onSpinWait();
                    }
                    FaultyDriver.tell("resume");
                    Interrupted.awaitDevice();
                }
            } finally {
                ends = true;
            }
            for (Future<?> worker : workers) {
                worker.get();
            }
            assertEquals(0, FaultyDriver.count("misuses"));
        }

        private static void work(int thread) {
            int[] values = new int[100_000];
            for (int round = thread; !ends; round += THREADS) {
                Arrays.fill(values, round);
                try {
                    add(values);
                    assertAll(round + 1, values);
                } catch (DeviceException e) {
                    assertContains(e.getMessage(), "after some of its results had arrived", "did not return");
                }
            }
        }
    }

    static final class Interrupted {
        public static void main(String[] arguments) throws InterruptedException {
            FaultyDriver.attach(arguments[0]);
            int[] kept = new int[1000];
            int[] other = new int[1000];
            awaitDevice();
            try (Resident resident = Device.best().keep(kept)) {
                assertOnDevice(add(kept));
                FaultyDriver.tell("stall clEnqueueNDRangeKernel 1");
                assertContains(assertThrows(DeviceException.class, () -> add(other)).getMessage(),
                        "not used until it answers again", "did not return on Faulty GPU 0 within 1 s");
                FaultyDriver.tell("resume");
                awaitDevice();
                assertAll(0, other);
                resident.download(kept);
                assertAll(1, kept);

                assertOnDevice(add(kept));
                FaultyDriver.tell("lose clFinish 1 -2");
                assertContains(assertThrows(DeviceException.class, () -> add(kept)).getMessage(),
                        "clFinish failed on Faulty GPU 0 with CL_DEVICE_NOT_AVAILABLE", "kept data is lost");
                assertLost(() -> add(kept));
                assertLost(() -> new Each(i -> kept[i]++).execute(Device.threadPool(), Range.of(1)));
                resident.upload(kept, 0, 10);
                resident.download(kept, 0, 10);
                assertLost(() -> resident.download(kept));
                resident.upload(kept, 10, kept.length);
                assertFalse(add(kept).device().isOpenCl());
                FaultyDriver.tell("resume");
                assertOnDevice(add(kept));
            }
            assertAll(3, kept);
            closeAfterALoss(kept);
            explicitModeAfterALoss();
        }

        private static void closeAfterALoss(int[] kept) {
            Resident resident = Device.best().keep(kept);
            loseResultsOf(() -> add(kept));
            assertLost(() -> add(kept));
            assertLost(Device.best().keep(kept)::close);
            assertLost(resident::close);
            assertOnDevice(add(kept));
            assertAll(4, kept);
        }

        private static void explicitModeAfterALoss() {
            int[] values = new int[1000];
            com.aparapi.Kernel kernel = new com.aparapi.Kernel() {
                @Override
                public void run() {
                    values[getGlobalId()]++;
                }
            };
            kernel.setExplicit(true);
            loseResultsOf(() -> kernel.execute(values.length));
            assertLost(() -> kernel.execute(values.length));
            assertLost(() -> kernel.get(values));
            kernel.put(values).execute(values.length).get(values);
            assertAll(1, values);
        }

        private static void loseResultsOf(Runnable launch) {
            launch.run();
            FaultyDriver.tell("fail clFinish 1 -5");
            assertContains(assertThrows(RuntimeException.class, launch::run).getMessage(), "kept data is lost");
            FaultyDriver.tell("resume");
        }

        private static void assertLost(Runnable action) {
            assertContains(assertThrows(RuntimeException.class, action::run).getMessage(),
                    "4000 bytes on Faulty GPU 0 was lost when the device failed");
        }

        /** Until then even Java cannot run, if results are kept on the device. */
        private static void awaitDevice() throws InterruptedException {
            for (boolean answers = false; !answers; Thread.sleep(10)) {
                try {
                    answers = add(new int[1000]).device().isOpenCl();
                } catch (DeviceException e) {
                    assertContains(e.getMessage(), "did not return");
                }
            }
        }
    }
}
