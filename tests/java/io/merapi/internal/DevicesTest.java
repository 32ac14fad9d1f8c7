package io.merapi.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.merapi.Device;
import io.merapi.internal.opencl.ClDevice;
import io.merapi.internal.opencl.ClPlatform;
import io.merapi.internal.opencl.Discovery;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DevicesTest {
    private static final List<ClDevice> MACHINE = List.of(
            FakeDevices.tooOld(0, "Force 210"),
            FakeDevices.usable(1, ClDevice.Type.OTHER, "Custom", false),
            FakeDevices.usable(2, ClDevice.Type.CPU, "Xeon 9", true),
            FakeDevices.usable(3, ClDevice.Type.ACCELERATOR, "Phi", false),
            FakeDevices.usable(4, ClDevice.Type.GPU, "Iris", true),
            FakeDevices.usable(5, ClDevice.Type.GPU, "Force 4090", false),
            FakeDevices.usable(6, ClDevice.Type.GPU, "Force 5090", false));

    @ParameterizedTest
    @CsvSource({"2, Custom", "3, Xeon 9", "4, Phi", "5, Iris", "6, Force 4090", "7, Force 4090"})
    void bestPrefersDiscreteThenIntegratedThenAcceleratorThenCpu(int present, String expected) {
        assertEquals(expected, firstOf(present).choose("").name());
    }

    @ParameterizedTest
    @CsvSource({"gpu, Force 4090", "CPU, Xeon 9", "4, Iris", "iRiS, Iris", "5090, Force 5090", "force, Force 4090",
        "acme, Force 4090"})
    void thePropertyTakesATypeAnIndexOrPartOfAName(String value, String expected) {
        assertEquals(expected, firstOf(7).choose(value).name());
    }

    @Test
    void amongEqualsTheStrongerComesFirstAndASimulatorLast() {
        ClPlatform simulator = new ClPlatform("Oclgrind", "Acme", "OpenCL 1.2");
        List<ClDevice> cpus = List.of(FakeDevices.cpu(0, simulator, 64), FakeDevices.cpu(1, FakeDevices.PLATFORM, 2),
                FakeDevices.cpu(2, FakeDevices.PLATFORM, 16));
        Devices devices = new Devices(new Discovery(List.of(simulator, FakeDevices.PLATFORM), cpus, Optional.empty()));
        assertEquals(devices.all().get(2), devices.choose(""));
    }

    @Test
    void firstSkipsWhatAllStillLists() {
        assertEquals(Optional.empty(), firstOf(4).first(Device.Type.GPU));
        assertEquals("Xeon 9", firstOf(4).first(Device.Type.CPU).orElseThrow().name());
        assertEquals(Optional.of("it has only OpenCL 1.1"), firstOf(4).all().get(0).unusableReason());
    }

    @Test
    void thePoolStandsInForWhatIsMissingOrUnusable() {
        assertStandIn("-Dmerapi.device=gpu, but no OpenCL GPU is usable", firstOf(4).choose("gpu"));
        assertStandIn("-Dmerapi.device=0, but Force 210 is not usable: it has only OpenCL 1.1", firstOf(4).choose("0"));
        Devices none = new Devices(new Discovery(List.of(), List.of(), Optional.of("no driver")));
        assertStandIn("no driver", none.choose(""));
        assertStandIn("-Dmerapi.device=cpu, but no driver", none.choose("cpu"));
    }

    @ParameterizedTest
    @CsvSource({"tpu", "9", "-1", "99999999999"})
    void anUnknownValueListsTheChoices(String value) {
        assertEquals("-Dmerapi.device=" + value + " matches no device; the choices are gpu, cpu, threads, sequential,"
                + " or an index or part of a name: 0 = Force 210 (GPU) [not usable: it has only OpenCL 1.1],"
                + " 1 = Custom (OTHER), 2 = Xeon 9 (CPU)",
                assertThrows(IllegalArgumentException.class, () -> firstOf(3).choose(value)).getMessage());
    }

    private static Devices firstOf(int count) {
        return new Devices(new Discovery(List.of(FakeDevices.PLATFORM), MACHINE.subList(0, count), Optional.empty()));
    }

    private static void assertStandIn(String reason, Device device) {
        assertEquals(Device.threadPool(), device);
        assertEquals(Optional.of(reason), ((JavaDevice) device).standInReason());
    }
}
