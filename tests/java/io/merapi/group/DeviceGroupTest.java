package io.merapi.group;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.merapi.Device;
import io.merapi.api.ChildJvm;
import io.merapi.drivers.FaultyDriver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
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

    private void run(String jniChecks, String scope) throws IOException, InterruptedException {
        String faulty = FaultyDriver.install(folder.resolve("libfaulty.so"), "platforms gpu cpu");
        Path vendors = Files.createDirectory(folder.resolve("vendors"));
        Files.copy(Path.of("/etc/OpenCL/vendors/pocl.icd"), vendors.resolve("a.icd"));
        Files.writeString(vendors.resolve("b.icd"), faulty + "\n");
        new ChildJvm(folder).drivers().environment("OCL_ICD_VENDORS", vendors + "/")
                .environment("POCL_DEVICES", "pthread pthread").option(jniChecks).option("-Dmerapi.fallback=never")
                .run(Child.class, faulty, scope).succeeded();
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
