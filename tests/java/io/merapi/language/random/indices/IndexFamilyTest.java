package io.merapi.language.random.indices;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.Device;
import io.merapi.Execution;
import io.merapi.Kernel;
import io.merapi.Range;
import io.merapi.language.random.Counts;
import io.merapi.language.random.Counts.Event;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The generator's own checks, against launches on the thread pool that are wrong on purpose. */
@Tag("extended")
class IndexFamilyTest {
    private static final int BODIES = 10;

    private static Collection<String> differences(BiFunction<Kernel, Range, Execution> launcher) {
        return new IndexFamily(4, launcher).check(500, BODIES, new Counts()).values();
    }

    private static void assertFound(String kind, Collection<String> differences) {
        assertFalse(differences.isEmpty());
        differences.forEach(difference -> assertTrue(difference.startsWith(kind), difference));
    }

    private static Execution onThreads(Kernel kernel, Range range) {
        return kernel.execute(Device.threadPool(), range);
    }

    private static int[] out(Kernel kernel) {
        try {
            return (int[]) kernel.getClass().getField("out").get(kernel);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    @Test
    void aSeedDecidesItsBody() {
        assertEquals(IndexBody.generate(7), IndexBody.generate(7));
        assertNotEquals(IndexBody.generate(7).methods(), IndexBody.generate(8).methods());
    }

    @Test
    void theTwinAgreesWithTheThreadPool() {
        Counts counts = new Counts();
        assertEquals(Map.of(), new IndexFamily(6, IndexFamilyTest::onThreads).check(0, 40, counts));
        assertTrue(counts.of(Event.ALIASED) > 0 && counts.of(Event.THREW) > counts.of(Event.LAUNCHES) / 5
                && counts.of(Event.THREW) < counts.of(Event.LAUNCHES) / 2, counts::toString);
    }

    @Test
    void aLostExceptionIsFound() {
        assertFound("lost exception", differences((kernel, range) -> {
            try {
                return onThreads(kernel, range);
            } catch (RuntimeException e) {
                return onThreads(kernel, Range.of(0));
            }
        }));
    }

    @Test
    void aStrayWriteBeforeAnExceptionIsFound() {
        assertFound("wrong element: the launch THREW", differences((kernel, range) -> {
            try {
                return onThreads(kernel, range);
            } catch (RuntimeException e) {
                Arrays.fill(out(kernel), 0);
                throw e;
            }
        }));
    }

    @Test
    void aDownloadThatEndsOneEarlyIsFound() {
        assertFound("wrong element: the launch RETURNED", differences((kernel, range) -> {
            int[] before = out(kernel).clone();
            Execution execution = onThreads(kernel, range);
            if (before.length > 0) {
                out(kernel)[before.length - 1] = before[before.length - 1];
            }
            return execution;
        }));
    }
}
