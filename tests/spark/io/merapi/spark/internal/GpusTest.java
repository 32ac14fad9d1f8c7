package io.merapi.spark.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.Device;
import io.merapi.DeviceException;
import io.merapi.internal.FakeDevices;
import io.merapi.internal.OpenClDevice;
import io.merapi.internal.opencl.ClDevice.Type;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From Spark's addresses to devices, on hosts that this one is not. */
class GpusTest {
    private static final Device CPU = new OpenClDevice(FakeDevices.usable(0, Type.CPU, "cpu", false));
    private static final Device INTEGRATED = new OpenClDevice(FakeDevices.usable(1, Type.GPU, "integrated", true));
    private static final Device FIRST = new OpenClDevice(FakeDevices.usable(2, Type.GPU, "first", false));
    private static final Device SECOND = new OpenClDevice(FakeDevices.usable(3, Type.GPU, "second", false));

    private static Gpus twoCards(String visible) {
        return new Gpus(List.of(CPU, INTEGRATED, FIRST, SECOND), Optional.of(SECOND), visible);
    }

    @ParameterizedTest(name = "{1} under {0} is the {2}")
    @CsvSource(delimiter = '|', value = {"|0|first", "|1|second", "0,1|1|second", "4,6|0|first", "1,0|0|first",
        "1,2|1|second", "4,6|4|first", "4, 6|6|second", "0,5|5|second", "GPU-7f,MIG-a1|MIG-a1|second"})
    void anAddressIsAPositionOrElseAnEntryOfTheVariable(String visible, String address, String name) {
        assertEquals(name, twoCards(visible).at(address).orElseThrow().name());
    }

    @ParameterizedTest(name = "{1} under {0}")
    @CsvSource(delimiter = '|', value = {"|2", "|-1", "|''", "|99999999999", "|GPU-7f", "4,6|5", "1,2|2", "4,5,6|5"})
    void anAddressThatNamesNoGpuIsRefused(String visible, String address) {
        String message = assertThrows(DeviceException.class, () -> twoCards(visible).at(address)).getMessage();
        assertTrue(message.contains("\"" + address + "\", but the executor has 0 = first, 1 = second"), message);
        assertEquals(visible != null, message.contains("CUDA_VISIBLE_DEVICES=" + visible), message);
    }

    @Test
    void anUnusableGpuKeepsItsPlaceButIsNotOffered() {
        Gpus gpus = new Gpus(List.of(new OpenClDevice(FakeDevices.tooOld(0, "old")), FIRST), Optional.of(FIRST), null);
        assertEquals("{\"name\": \"gpu\", \"addresses\": [\"1\"]}", gpus.toJson());
        assertEquals(Optional.of(FIRST), gpus.at("1"));
    }

    @Test
    void withoutGpusNoAddressHasADevice() {
        assertEquals(Optional.empty(), new Gpus(List.of(CPU), Optional.empty(), "0").at("0"));
    }
}
