package io.merapi.group;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.Device;
import io.merapi.Execution;
import io.merapi.Parallel;
import io.merapi.Range;
import io.merapi.api.ChildJvm;
import io.merapi.drivers.FaultyDriver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Groups need a JVM with more devices: two of PoCL's, and then a GPU and a CPU of the faulty driver's. */
class DeviceGroupTest {
    @TempDir
    private Path folder;

    @Test
    void fewerThanTwoDevicesAreNoGroup() {
        Device best = Device.best();
        assertEquals(best, Device.group(List.of(best, best)));
        assertEquals(Device.threadPool(), Device.group(List.of()));
        assertThrows(IllegalArgumentException.class, () -> Device.group(List.of(best, Device.threadPool())));
        assertThrows(NullPointerException.class, () -> Device.group(Arrays.asList(best, null)));
    }

    @Test
    @Tag("extended")
    void launchesAreSplitAndSurviveFailures() throws Exception {
        run("-XX:+CheckJNICalls", "basics");
    }

    /** Without the checks a pin is no copy, so members work on one array at once. */
    @Test
    @Tag("extended")
    void everyKindOfKernelAndEveryFailingCall() throws Exception {
        run("-XX:-CheckJNICalls", "all");
    }

    @Test
    @Tag("extended")
    void aMemberWithSmallerGroupsTakesPartUnlessTheKernelSeesThem() throws Exception {
        String small = FaultyDriver.install(folder.resolve("libsmall.so"), "platforms cpu; group 32");
        withDrivers(FaultyDriver.install(folder.resolve("libfaulty.so"), "platforms gpu"), small)
                .run(SmallGroups.class).succeeded();
    }

    private void run(String jniChecks, String scope) throws IOException, InterruptedException {
        String faulty = FaultyDriver.install(folder.resolve("libfaulty.so"), "platforms gpu cpu");
        withDrivers(faulty).option(jniChecks).run(Child.class, faulty, scope).succeeded();
    }

    private ChildJvm withDrivers(String... besidesPocl) throws IOException {
        Path vendors = Files.createDirectory(folder.resolve("vendors"));
        Files.copy(Path.of("/etc/OpenCL/vendors/pocl.icd"), vendors.resolve("a.icd"));
        for (int i = 0; i < besidesPocl.length; i++) {
            Files.writeString(vendors.resolve("b" + i + ".icd"), besidesPocl[i] + "\n");
        }
        return new ChildJvm(folder).drivers().environment("OCL_ICD_VENDORS", vendors + "/")
                .environment("POCL_DEVICES", "pthread pthread").option("-Dmerapi.fallback=never");
    }

    static final class SmallGroups {
        private static final int SIDE = 301;

        public static void main(String[] arguments) {
            Device group = Splits.eager(Child.named("Faulty GPU"), Child.named("Faulty CPU"));
            assertEquals(2, new Mix(100_003).checkedOn(group).shares().size());

            int[] places = new int[SIDE * SIDE];
            Execution plane = Parallel.on(group).forEach(SIDE, SIDE, (x, y) -> places[y * SIDE + x] += y * SIDE + x);
            assertEquals(2, plane.shares().size(), plane.toString());
            assertArrayEquals(IntStream.range(0, places.length).toArray(), places);

            int[] sizes = new int[1 << 16];
            Execution seen = Parallel.on(group).forEach(Range.of(sizes.length),
                    item -> sizes[item.globalId(0)] = item.localSize(0));
            assertTrue(seen.unsplitReason().orElse("").contains("allows 32"), seen.toString());
            assertTrue(IntStream.of(sizes).allMatch(size -> size == 256));
        }
    }

    static final class Child {
        public static void main(String[] arguments) {
            FaultyDriver.attach(arguments[0]);
            List<Device> pocl = Device.all().stream().filter(device -> !device.name().startsWith("Faulty")).toList();
            assertEquals(2, pocl.size(), pocl.toString());
            Splits splits = new Splits(pocl.get(0), pocl.get(1), named("Faulty GPU"));
            // The faulty driver runs on PoCL too, and only PoCL's second device has programs of its own.
            Failures ofLead = new Failures(named("Faulty GPU"), pocl.get(1));
            Failures ofOther = new Failures(named("Faulty CPU"), pocl.get(1));
            splits.basics();
            ofLead.basics();
            ofOther.basics();
            if (arguments[1].equals("all")) {
                splits.rarerKinds();
                ofLead.sweep();
                ofOther.sweep();
            }
        }

        private static Device named(String start) {
            return Device.all().stream().filter(device -> device.name().startsWith(start)).findFirst().orElseThrow();
        }
    }
}
