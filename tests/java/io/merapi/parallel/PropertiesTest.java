package io.merapi.parallel;

import static io.merapi.language.support.Launches.onOpenCl;
import static io.merapi.language.support.Launches.onSimulator;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.merapi.Device;
import io.merapi.Parallel;
import java.util.EnumSet;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Where building a kernel takes a second, this checks one operation of each sort; EveryDeviceTest does the rest. */
@Tag("kernel")
class PropertiesTest {
    static final Set<Property> ONE_OF_EACH = EnumSet.of(Property.SUM_FLOAT, Property.MIN_FLOAT, Property.FILTER,
            Property.SORT_INT_WITH_VALUES);

    static Set<Property> properties() {
        boolean buildsSlowly = onSimulator() || Device.best().type() == Device.Type.CPU;
        boolean repeatsThreads = "no-opencl".equals(System.getProperty("merapi.test.mode"));
        return buildsSlowly || repeatsThreads ? ONE_OF_EACH : EnumSet.allOf(Property.class);
    }

    @ParameterizedTest
    @MethodSource("properties")
    void equalsPlainJava(Property property) {
        if (onSimulator()) {
            // It counts as a CPU, but its check for races matters to the kernels for GPUs.
            Settings.during("merapi.parallel", "tiles", () -> checkBriefly(property));
        } else {
            checkThoroughly(property);
        }
    }

    @Test
    void operationsRunWhereTheModeSays() {
        assertEquals(onOpenCl(), Parallel.sort(new int[] {1}).device().isOpenCl());
        assertEquals(onOpenCl(), "never".equals(System.getProperty("merapi.fallback")));
    }

    /** Sizes at the ends of runs, leaves and tiles, and primes. */
    static void checkThoroughly(Property property) {
        property.checkAllKinds(0, 1, 2, 3, 8, 9, 64, 67, 512, 521, 3328, 4099);
        property.check(new Inputs(40_009, Inputs.Kind.DUPLICATES));
        property.check(new Inputs(property.isSort() ? 70_001 : 300_007, Inputs.Kind.SPREAD));
        if (Device.best().type() == Device.Type.GPU) {
            // Enough for a second launch over the folds of the first.
            property.check(new Inputs(property.isSort() ? 300_007 : 1_100_009, Inputs.Kind.SPREAD));
        }
    }

    /** For an interpreter, on which one tile of a sort takes most of a second. */
    static void checkBriefly(Property property) {
        property.check(new Inputs(0, Inputs.Kind.SPREAD));
        property.check(new Inputs(1, Inputs.Kind.CONSTANT));
        if (property.isSort()) {
            property.check(new Inputs(331, Inputs.Kind.EDGES));
        } else {
            property.check(new Inputs(61, Inputs.Kind.EDGES));
            property.check(new Inputs(67, Inputs.Kind.DUPLICATES));
            property.check(new Inputs(521, Inputs.Kind.SPREAD));
        }
    }
}
