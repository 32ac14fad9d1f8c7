package io.merapi.parallel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.Device;
import io.merapi.Parallel;
import io.merapi.api.ChildJvm;
import io.merapi.internal.Report;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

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

    @Test
    void theKernelsForGpusAtSizesBeyondTheInterpreter() throws Exception {
        new ChildJvm(folder).environment("POCL_MAX_PTHREAD_COUNT", "4").environment("POCL_CPU_MAX_CU_COUNT", "4")
                .option("-Dmerapi.fallback=never").option("-Dmerapi.parallel=tiles").run(Large.class).succeeded();
    }

    @ParameterizedTest
    @ValueSource(strings = {"SORT.*", "(?!SORT).*"})
    void onOclgrindWithoutARace(String properties) throws Exception {
        Path findings = folder.resolve("findings.log");
        String out = new ChildJvm(folder).drivers("/usr/lib/oclgrind/liboclgrind-rt-icd.so")
                .environment("OCLGRIND_DATA_RACES", "1").environment("OCLGRIND_LOG", findings.toString())
                .environment("OCLGRIND_BUILD_OPTIONS", "-cl-opt-disable")
                .option("-Dmerapi.fallback=never").option("-Dmerapi.parallel=tiles")
                .run(Child.class, properties).succeeded().out();
        assertTrue(out.contains("Oclgrind"), out);
        assertEquals("", Files.readString(findings));
    }

    /** It lacks doubles and denormals, so only the integer operations must stay on it. */
    @Test
    void onRusticl() throws Exception {
        ChildJvm.Result result = new ChildJvm(folder).environment("RUSTICL_ENABLE", "llvmpipe")
                .drivers(Files.readString(Path.of("/etc/OpenCL/vendors/rusticl.icd")).strip())
                .run(Child.class, ".*").succeeded();
        assertTrue(result.out().contains("llvmpipe"), result.out());
        result.errorLines().stream().filter(line -> line.contains("runs on the thread pool"))
                .forEach(line -> assertTrue(line.matches(".*(double|denormal).*"), line));
    }

    /** With four compute units, a group takes several tiles and there are too many folds for the host. */
    static final class Large {
        public static void main(String[] arguments) {
            Inputs inputs = new Inputs(9_000_011, Inputs.Kind.SPREAD);
            Property.SUM_FLOAT.check(inputs);
            Property.PREFIX_SUM_FLOAT.check(inputs);
            Property.SORT_LONG_WITH_VALUES.check(new Inputs(200_003, Inputs.Kind.SPREAD));

            int checksKept = ((Report) Parallel.prefixSum(inputs.floats())).costs().checksKept();
            assertEquals(0, checksKept + checksOfSort());
            assertTrue(Settings.with("merapi.parallel", "blocks", Large::checksOfSort) > 0);
        }

        private static int checksOfSort() {
            return ((Report) Parallel.sort(new long[200_003], new int[200_003])).costs().checksKept();
        }
    }

    static final class Child {
        public static void main(String[] arguments) {
            Arrays.stream(Property.values()).filter(property -> property.name().matches(arguments[0]))
                    .forEach(PropertiesTest::checkBriefly);
            System.out.println(Device.best().name());
        }
    }
}
