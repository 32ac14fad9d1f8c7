package io.merapi.parallel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.Device;
import io.merapi.api.ChildJvm;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The properties that PropertiesTest has no time for. */
@Tag("extended")
class EveryDeviceTest {
    @TempDir
    private Path folder;

    @ParameterizedTest
    @EnumSource
    void onTheCpuDevice(Property property) {
        PropertiesTest.checkThoroughly(property);
    }

    /** The interpreter cannot reach the sizes at which a group takes many tiles. */
    @ParameterizedTest
    @EnumSource(names = {"SUM_FLOAT", "PREFIX_SUM_FLOAT", "SORT_LONG_WITH_VALUES"})
    void theKernelsForGpusAtLargeSizes(Property property) {
        int size = (property.isSort() ? 100_003 : 600_011) * Math.min(Device.best().computeUnits(), 4);
        Settings.during("merapi.parallel", "tiles", () -> property.check(new Inputs(size, Inputs.Kind.SPREAD)));
    }

    @Test
    void onOclgrindWithoutARace() throws Exception {
        Path findings = folder.resolve("findings.log");
        String out = new ChildJvm(folder).drivers("/usr/lib/oclgrind/liboclgrind-rt-icd.so")
                .environment("OCLGRIND_DATA_RACES", "1").environment("OCLGRIND_LOG", findings.toString())
                .environment("OCLGRIND_BUILD_OPTIONS", "-cl-opt-disable")
                .option("-Dmerapi.fallback=never").option("-Dmerapi.parallel=tiles")
                .run(Child.class).succeeded().out();
        assertTrue(out.contains("Oclgrind"), out);
        assertEquals("", Files.readString(findings));
    }

    /** It lacks doubles and denormals, so only the integer operations must stay on it. */
    @Test
    void onRusticl() throws Exception {
        ChildJvm.Result result = new ChildJvm(folder).environment("RUSTICL_ENABLE", "llvmpipe")
                .drivers(Files.readString(Path.of("/etc/OpenCL/vendors/rusticl.icd")).strip())
                .run(Child.class).succeeded();
        assertTrue(result.out().contains("llvmpipe"), result.out());
        result.errorLines().stream().filter(line -> line.contains("runs on the thread pool"))
                .forEach(line -> assertTrue(line.matches(".*(double|denormal).*"), line));
    }

    static final class Child {
        public static void main(String[] arguments) {
            for (Property property : Property.values()) {
                PropertiesTest.checkBriefly(property);
            }
            System.out.println(Device.best().name());
        }
    }
}
