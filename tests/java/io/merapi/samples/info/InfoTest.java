package io.merapi.samples.info;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.Device;
import io.merapi.api.ChildJvm;
import io.merapi.internal.FakeDevices;
import io.merapi.internal.opencl.ClPlatform;
import io.merapi.internal.opencl.Discovery;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InfoTest {
    private static final List<String> JAR = List.of("-jar", ChildJvm.MERAPI_JAR.toString());

    @TempDir
    private Path folder;

    @Test
    void theJarListsEveryDeviceAndTheChoices() throws Exception {
        String out = new ChildJvm(folder).run(JAR).succeeded().out();
        List<Device> all = Device.all();
        for (int index = 0; index < all.size(); index++) {
            assertTrue(out.contains("\n  [" + index + "] " + all.get(index) + "\n"), out);
        }
        assertTrue(out.endsWith("\nbest:     [" + all.indexOf(Device.best()) + "] " + Device.best() + "\n"), out);
        assertEquals(Device.firstGPU().isEmpty(), out.contains("\nfirstGPU: none\n"), out);
        assertEquals(Device.firstGPU().isEmpty(), out.contains("\nNo GPU was found."), out);
        assertEquals(Device.firstCPU().isEmpty(), out.contains("\nfirstCPU: none\n"), out);
    }

    @Test
    void succeedsWithNoOpenClEvenAsAModule() throws Exception {
        String out = new ChildJvm(folder).drivers().option("-Dmerapi.fallback=never")
                .run(List.of("-p", ChildJvm.MERAPI_JAR.toString(), "-m", "io.merapi/" + Info.class.getName()))
                .succeeded().out();
        assertTrue(out.contains("\nNo usable OpenCL device: "), out);
        assertTrue(out.contains("\nfirstGPU: none\nfirstCPU: none\nbest:     thread pool ("), out);
    }

    @Test
    void withNoGpuItSaysWhatIsWrongAndHowToMendIt() throws Exception {
        String out = new ChildJvm(folder).drivers("libgone.so").run(JAR).succeeded().out();
        assertTrue(out.matches("(?s).*\nProblem \\[missing-driver]: [^\n]*libgone.so: cannot open[^\n]*\n"
                + "  Fix: sudo mv [^\n]*\\.icd\\.off\n  Fix without root: .*"), out);
    }

    @Test
    void anUnknownDeviceIsOneLineWithTheChoices() throws Exception {
        ChildJvm.Result result = new ChildJvm(folder).option("-Dmerapi.device=abacus").run(JAR);
        assertEquals(2, result.status());
        assertEquals(1, result.errorLines().size(), result.err());
        assertTrue(result.err().contains("0 = " + Device.all().get(0)), result.err());
    }

    @Test
    void showsEmptyPlatformsAndWhyADeviceIsNotUsed() {
        assertEquals("""
                Platform Hollow (Nobody), OpenCL 1.2
                  no devices
                Platform Acme Compute (Acme), OpenCL 3.0
                  [0] Old (GPU)
                      Acme, OpenCL 1.2, driver 7.0
                      8 compute units at 900 MHz, groups of up to 512, doubles
                      4096 MiB of its own memory, 1024 MiB per buffer, 48 KiB local
                      not used: it has only OpenCL 1.1
                No usable OpenCL device: all are too old
                """, Info.describe(new Discovery(
                        List.of(new ClPlatform("Hollow", "Nobody", "OpenCL 1.2"), FakeDevices.PLATFORM),
                        List.of(FakeDevices.tooOld(0, "Old")), Optional.of("all are too old"))));
    }
}
