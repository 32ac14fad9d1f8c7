package io.merapi.internal.diagnostics;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;

import io.merapi.Device;
import io.merapi.Range;
import io.merapi.internal.diagnostics.Happening.Kind;
import io.merapi.internal.opencl.Outcome;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The profile's sums and advice, from times that are made up. */
class ProfileTest {
    private static final long THREAD = 1;
    private static final long MILLI = 1_000_000;
    private static final long MIB = 1 << 20;

    private final Profile profile = new Profile();

    @Test
    void anArrayThatKeepsMovingShouldBeKept() {
        for (int i = 0; i < 100; i++) {
            span(Kind.TRANSFER, 0, 50);
            span(Kind.KERNEL, 50, 57);
            span(Kind.TRANSFER, 52, 100);
            moved(Kind.ARRAY, "grid", 7);
            launch(100, 0);
        }
        assertLinesMatch(List.of("Merapi profile: 10.0 s", "", "K .*: 10.0 s, 100 launches on .*",
                "  transfers             9.3 s  93%", "    grid: 100.0 MiB up, 100.0 MiB down",
                "  kernel             700.0 ms   7%",
                "  \\* 92% of the running time was transfers of grid, .* Device.keep .*"),
                profile.report().lines().toList());
    }

    @Test
    void newArraysCannotBeKeptThoughTheyMoveInParts() {
        for (int identity = 1; identity <= 10; identity++) {
            span(Kind.TRANSFER, 0, 90);
            span(Kind.KERNEL, 90, 100);
            moved(Kind.ARRAY, "frame", identity);
            moved(Kind.ARRAY, "frame", identity);
            launch(100, 0);
        }
        assertEquals(List.of(), advice());
    }

    @Test
    void objectsShouldBeFlattened() {
        span(Kind.HOST_COPY, 0, 80);
        span(Kind.KERNEL, 80, 100);
        moved(Kind.OBJECTS, "", 0);
        launch(100, 0);
        assertLinesMatch(List.of("80% of the running time was copying arrays of objects .*"), advice());
    }

    @Test
    void anAlgorithmsDataShouldBeKept() {
        profile.addMove(THREAD, "K", 60 * MILLI, new Outcome.Ran(0, 0, 0, 0, 0, MIB, 0));
        span(Kind.KERNEL, 0, 40);
        launch(40, 0);
        assertLinesMatch(List.of("60% of the running time was moving the algorithm's data .*"), advice());
    }

    @Test
    void tinyLaunchesShouldBeJoined() {
        for (int i = 0; i < 100; i++) {
            span(Kind.KERNEL, 0, 0);
            launch(1, 0);
        }
        assertLinesMatch(List.of("100 launches gave the device less than 50.0 us of work, .*"), advice());
    }

    @Test
    void checksAndCompilingAreNamedWhereTheyCost() {
        span(Kind.BUILD, 0, 75);
        span(Kind.KERNEL, 75, 100);
        launch(100, 2);
        assertLinesMatch(List.of("The kernel ran with 2 checks .*", "75% of the time .* Kernel.prepare .*"), advice());
    }

    @Test
    void manyTranslationsAreExplained() {
        for (int i = 0; i < 4; i++) {
            span(Kind.TRANSLATION, 0, 20);
            launch(20, 0);
        }
        assertLinesMatch(List.of("100% of the time .* It was translated 4 times: .*"), advice());
    }

    private void span(Kind kind, long startMillis, long endMillis) {
        profile.add(new Happening(kind, THREAD, THREAD, 0, startMillis * MILLI, endMillis * MILLI, 0, 0, 0, "K", ""));
    }

    private void moved(Kind kind, String field, long identity) {
        profile.add(new Happening(kind, THREAD, THREAD, 0, 0, 0, MIB, MIB, identity, "K", field));
    }

    private void launch(long millis, int checks) {
        profile.add(THREAD, new Attempt("K", Device.best(), Range.of(1), 0, millis * MILLI,
                new Outcome.Ran(0, 0, 0, 0, 0, 0, 0, checks, 0, 1, null)));
    }

    private List<String> advice() {
        return profile.report().lines().filter(line -> line.startsWith("  * ")).map(line -> line.substring(4)).toList();
    }
}
