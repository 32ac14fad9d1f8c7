package io.merapi.internal;

import static io.merapi.internal.Jobs.entryOf;
import static io.merapi.internal.Jobs.id;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.merapi.Device;
import io.merapi.Execution;
import io.merapi.Range;
import io.merapi.api.ChildJvm;
import io.merapi.internal.opencl.SourceArgument;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Arrays that stay on the device. Forcing a way of copying makes a device that uses host memory keep them too. */
class ResidenceTest {
    private static final String TRANSFER = "merapi.transfer";
    private static final String FALLBACK = "merapi.fallback";

    private final String savedTransfer = System.getProperty(TRANSFER, "auto");
    private final String savedFallback = System.getProperty(FALLBACK, "");
    private final Residence residence = Residence.ofAll();
    private final Step step = new Step(3);

    static final class Step implements Runnable {
        int[] from;
        int[] to;

        Step(int length) {
            from = new int[length];
            to = new int[length];
            Arrays.setAll(from, i -> i + 1);
        }

        @Override
        public void run() {
            to[id()] += from[id()];
        }
    }

    @BeforeEach
    void forceCopies() {
        // The library reads the property once, and other tests are to get its usual value.
        Jobs.run(Job.of(entryOf(new Step(1)), Range.of(1)));
        System.setProperty(TRANSFER, "staged");
    }

    @AfterEach
    void restoreProperties() {
        System.setProperty(TRANSFER, savedTransfer);
        System.setProperty(FALLBACK, savedFallback);
    }

    private Job job(Runnable kernel) {
        return Job.of(entryOf(kernel), Range.of(3)).withResidence(residence);
    }

    private static void assertMoves(long up, long down, Job job) {
        Execution done = Jobs.run(job);
        assertEquals(List.of(up, down), List.of(done.bytesUploaded(), done.bytesDownloaded()));
    }

    @Test
    void arraysMoveAtFirstAndThenOnlyWhenAsked() {
        assertMoves(24, 0, job(step));
        step.from[0] = 100;
        assertMoves(0, 0, job(step));
        assertArrayEquals(new int[3], step.to);
        assertEquals(12, residence.download(step.to).bytesDownloaded());
        assertArrayEquals(new int[] {2, 4, 6}, step.to);
        assertEquals(0, residence.download(new int[][] {step.to, step.from, null}).bytesDownloaded());

        residence.upload(step.from);
        step.from[1] = 200;
        assertMoves(12, 0, job(step));
        residence.download(new int[][] {step.to});
        assertArrayEquals(new int[] {102, 204, 9}, step.to);
    }

    @Test
    void residenceFollowsTheArrayAcrossFieldsAndKindsOfKernel() {
        int[] first = step.from;
        assertMoves(24, 0, job(step));
        step.from = step.to;
        step.to = first;
        assertMoves(0, 0, job(step));
        Execution done = new SourceKernel(Device.best(), "kernel void k(global int *a) { a[get_global_id(0)] *= 10; }",
                "k").execute(Range.of(3), List.of(SourceArgument.inOut(first)), residence);
        assertEquals(0, done.bytesUploaded() + done.bytesDownloaded());
        assertEquals(24, residence.bringHome().bytesDownloaded());
        assertArrayEquals(new int[] {20, 40, 60}, first);
        assertMoves(24, 0, job(step));
    }

    @Test
    void onlyNamedArraysStayUntilReleased() {
        Residence named = Residence.ofNamed();
        named.keep(step.to);
        Job job = job(step).withResidence(named);
        assertMoves(24, 0, job);
        assertMoves(12, 0, job);
        named.release(step.to);
        assertArrayEquals(new int[] {2, 4, 6}, step.to);
        assertMoves(24, 12, job);
    }

    @Test
    void discardingLosesOnlyWhatWasNotDownloaded() {
        Jobs.run(job(step));
        residence.discard();
        assertMoves(24, 0, job(step));
        residence.download(step.to);
        assertArrayEquals(new int[] {1, 2, 3}, step.to);
    }

    @Test
    void everythingComesHomeAroundAFallback() {
        System.setProperty(FALLBACK, "allow");
        Jobs.run(job(step));
        Execution done = Engine.execute(job(new Runnable() {
            @Override
            public synchronized void run() {
                step.to[id()] *= 10;
            }
        }), Device.best());
        assertEquals(List.of(Device.threadPool(), 12L), List.of(done.device(), done.bytesDownloaded()));
        assertMoves(24, 0, job(step));
        residence.download(step.to);
        assertArrayEquals(new int[] {11, 22, 33}, step.to);
    }

    @Test
    void anArrayComesHomeBeforeItIsReachedAsARow() {
        Jobs.run(job(step));
        int[][] rows = {step.to};
        Jobs.run(job(() -> rows[0][id()] *= 10));
        assertMoves(12, 0, job(step));
        residence.download(rows);
        assertArrayEquals(new int[] {11, 22, 33}, step.to);
    }

    @Test
    void aKernelThatMayRunTwiceForLackOfHeapAppliesItsWorkOnce() {
        Jobs.run(job(step));
        int[] counts = step.to;
        record Box(long value) {
        }
        Box[][] boxes = new Box[3][8000];
        Jobs.run(job(() -> {
            counts[id()]++;
            for (int k = 0; k < boxes[id()].length; k++) {
                boxes[id()][k] = new Box(k);
            }
        }));
        residence.download(counts);
        assertArrayEquals(new int[] {2, 3, 4}, counts);
        assertEquals(new Box(7999), boxes[2][7999]);
    }

    @Test
    void resultsOutliveAnException() {
        Jobs.run(job(step));
        int[] to = step.to;
        step.to = new int[1];
        assertThrows(ArrayIndexOutOfBoundsException.class, () -> Jobs.run(job(step)));
        residence.download(to);
        assertArrayEquals(new int[] {1, 2, 3}, to);
    }

    @Test
    void aDeviceThatUsesHostMemoryKeepsNothing() {
        assumeTrue(((OpenClDevice) Device.best()).facts().sharesHostMemory());
        System.setProperty(TRANSFER, "auto");
        Jobs.run(job(step));
        assertArrayEquals(new int[] {1, 2, 3}, step.to);
    }

    @ParameterizedTest
    @CsvSource({"staged, arrays", "in-place, residences"})
    @Tag("extended")
    void largeArraysMoveAndAreFreedWhenAbandoned(String way, String abandoned, @TempDir Path folder) throws Exception {
        new ChildJvm(folder).environment("POCL_MEMORY_LIMIT", "1").option("-Xms128m").option("-Xmx128m")
                .option("-XX:+AlwaysPreTouch").option("-XX:-CheckJNICalls").option("-D" + TRANSFER + "=" + way)
                .option("-Dmerapi.fallback=never").run(ResidenceProgram.class, abandoned).succeeded();
    }
}
