package io.merapi.group;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.Atomics;
import io.merapi.Device;
import io.merapi.Execution;
import io.merapi.FastMath;
import io.merapi.Kernel;
import io.merapi.OpenClSource;
import io.merapi.Parallel;
import io.merapi.Range;
import io.merapi.Resident;
import io.merapi.internal.DeviceGroup;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** What a group of two like devices splits, and what it leaves to its lead. */
final class Splits {
    private static final int SIZE = 300_007;

    private final Device lead;
    private final Device second;
    private final Device group;
    private final Device eager;
    private final Device unlike;

    Splits(Device lead, Device second, Device stranger) {
        this.lead = lead;
        this.second = second;
        group = Device.group(List.of(second, lead));
        eager = eager(lead, second);
        unlike = eager(lead, stranger);
    }

    static Device eager(Device... members) {
        return ((DeviceGroup) Device.group(List.of(members))).alwaysSplitting();
    }

    void basics() {
        assertEquals(group, Device.group(List.of(lead, group)));
        assertEquals(2 * lead.computeUnits(), group.computeUnits());
        Mix mix = new Mix(SIZE);
        assertSplit(mix.checkedOn(eager));
        assertEquals(Map.of(second, 1.0), mix.checkedOn(second).shares());
        keptDataStaysWithTheLead(mix);
        aLongLaunchIsSplitByItself(mix);
        aStopEndsAllMembers(mix);
        itemsThatMeetStayTogether();
    }

    void rarerKinds() {
        aSmallLaunchKeepsItsReason();
        inexactResultsComeFromOneKindOfDevice();
        anExceptionComesFromAnyMember();
        rectanglesAreCutWhereTheyCanBe();
        groupsKeepTheirIds();
        nestedArraysAreSplitUnlessWritten();
        buffersAreSplit();
        algorithmsGiveTheSameBits();
        Written written = new Written();
        assertAlone("writes fields", written.execute(eager, Range.of(SIZE)));
        assertEquals(SIZE - 1, written.last);
        assertTrue(new Fast().execute(unlike, Range.of(SIZE)).unsplitReason().orElseThrow().contains("@FastMath"));
        int[] one = new int[1];
        assertAlone("Java kernel", OpenClSource.of("kernel void k(global int *a) { a[0] = 5; }").build(eager, "k")
                .execute(Range.of(1), one));
        assertEquals(5, one[0]);
    }

    private void assertSplit(Execution done) {
        assertEquals(Optional.empty(), done.unsplitReason());
        assertEquals(group, done.device());
        assertEquals(Set.of(lead, second), done.shares().keySet());
        assertEquals(1, done.shares().get(lead) + done.shares().get(second), 1e-9);
    }

    private void assertAlone(String reason, Execution done) {
        assertEquals(Map.of(lead, 1.0), done.shares());
        assertTrue(done.unsplitReason().orElseThrow().contains(reason), done.toString());
    }

    private void keptDataStaysWithTheLead(Mix mix) {
        Resident kept = group.keep(mix.values, mix.input);
        try (kept) {
            Execution done = mix.execute(eager, mix.range());
            assertAlone("kept", done);
            assertEquals(0, done.bytesUploaded() + done.bytesDownloaded());
        }
        mix.checkOneMoreLaunch();
    }

    /** Whether a split pays here is the benchmark's business, but a group must try it. */
    private void aLongLaunchIsSplitByItself(Mix mix) {
        mix.rounds = 50;
        assertTrue(IntStream.range(0, 200).anyMatch(launch -> mix.checkedOn(group).shares().size() == 2));
    }

    private void aSmallLaunchKeepsItsReason() {
        Mix small = new Mix(7);
        for (int launch = 0; launch < 100; launch++) {
            Execution done = small.checkedOn(group);
            assertEquals(Map.of(lead, 1.0), done.shares());
            assertTrue(done.unsplitReason().orElseThrow().matches(".*(brief|few items|measure).*"), done.toString());
        }
    }

    private void aStopEndsAllMembers(Mix mix) {
        Thread launcher = Thread.currentThread();
        List<Double> heard = new ArrayList<>();
        mix.execute(eager, mix.range(), share -> heard.add(Thread.currentThread() == launcher ? share : -1));
        mix.checkOneMoreLaunch();
        assertEquals(heard.stream().sorted().distinct().toList(), heard);
        assertTrue(heard.size() > 1 && heard.get(0) > 0 && heard.get(heard.size() - 1) == 1, heard.toString());

        assertThrows(UnsupportedOperationException.class, () -> mix.execute(eager, mix.range(), share -> {
            throw new UnsupportedOperationException();
        }));
        int ran = mix.checkPartOfALaunch();
        assertTrue(ran > 0 && ran < SIZE, ran + " items ran");
    }

    private void itemsThatMeetStayTogether() {
        int[] counts = new int[SIZE];
        assertAlone("elements of counts", new Kernel() {
            @Override
            public void run() {
                Atomics.add(counts, getGlobalId() & 15, 1);
            }
        }.execute(eager, Range.of(SIZE)));
        assertEquals(SIZE, Arrays.stream(counts, 0, 16).sum());
    }

    private void inexactResultsComeFromOneKindOfDevice() {
        double[] alone = new double[SIZE];
        double[] split = new double[SIZE];
        sines(lead, alone);
        assertSplit(sines(eager, split));
        assertArrayEquals(alone, split);
        Execution done = sines(unlike, split);
        assertEquals(1, done.shares().size());
        assertTrue(done.unsplitReason().orElseThrow().contains("last bits"), done.toString());
    }

    private static Execution sines(Device device, double[] sines) {
        return Parallel.on(device).forEach(SIZE, i -> sines[i] = Math.sin(i));
    }

    private void anExceptionComesFromAnyMember() {
        for (int zeroAt : new int[] {0, SIZE - 1}) {
            int[] values = IntStream.range(0, SIZE).map(i -> i == zeroAt ? 0 : 5).toArray();
            ArithmeticException thrown = assertThrows(ArithmeticException.class,
                    () -> Parallel.on(eager).forEach(SIZE, i -> values[i] = 100 / values[i] + 1));
            assertEquals("Splits.java", thrown.getStackTrace()[0].getFileName());
            assertEquals(SIZE - 1, Arrays.stream(values).filter(value -> value == 5 || value == 21).count());
        }
    }

    private void rectanglesAreCutWhereTheyCanBe() {
        int side = 517;
        int[] from = IntStream.range(0, side * side).toArray();
        int[] to = new int[from.length];
        assertSplit(Parallel.on(eager).forEach(side, side, (x, y) -> to[x * side + y] += from[y * side + x]));
        assertArrayEquals(Arrays.stream(from).map(i -> i % side * side + i / side).toArray(), to);
    }

    private void groupsKeepTheirIds() {
        int[] ids = new int[64 * 1001];
        assertSplit(Parallel.on(eager).forEach(Range.of(ids.length).withGroup(64), item -> {
            int[] shared = item.localInts(64);
            shared[item.localId(0)] = item.groupId(0) * 64 + item.localId(0) + item.globalSize(0);
            item.barrier();
            ids[item.globalId(0)] = shared[63 - item.localId(0)];
        }));
        assertArrayEquals(IntStream.range(0, ids.length).map(i -> (i ^ 63) + ids.length).toArray(), ids);
    }

    private void nestedArraysAreSplitUnlessWritten() {
        int[][] rows = IntStream.range(0, 5000).mapToObj(i -> new int[] {i, 2 * i}).toArray(int[][]::new);
        int[] sums = new int[rows.length];
        assertSplit(Parallel.on(eager).forEach(rows.length, i -> sums[i] = rows[i][0] + rows[i][1]));
        assertArrayEquals(IntStream.range(0, rows.length).map(i -> 3 * i).toArray(), sums);
        assertAlone("nested array", Parallel.on(eager).forEach(rows.length, i -> rows[i][0] += rows[i][1]));
        assertArrayEquals(sums, Arrays.stream(rows).mapToInt(row -> row[0]).toArray());
    }

    private void buffersAreSplit() {
        IntBuffer buffer = ByteBuffer.allocateDirect(4 * SIZE).order(ByteOrder.nativeOrder()).asIntBuffer();
        assertSplit(Parallel.on(eager).forEach(SIZE, i -> buffer.put(i, buffer.get(i) + i)));
        assertTrue(IntStream.range(0, SIZE).allMatch(i -> buffer.get(i) == i));
    }

    private void algorithmsGiveTheSameBits() {
        Parallel.FloatTerm term = i -> 1f / (i + 1);
        assertEquals(Parallel.on(Device.sequential()).sumFloat(SIZE, term), Parallel.on(eager).sumFloat(SIZE, term));
        int[] sums = new Mix(SIZE).input;
        int[] expected = sums.clone();
        Arrays.parallelPrefix(expected, Integer::sum);
        assertAlone("kept", Parallel.on(eager).prefixSum(sums));
        assertArrayEquals(expected, sums);
    }

    private static final class Written extends Kernel {
        private int last;

        @Override
        public void run() {
            if (getGlobalId() == SIZE - 1) {
                last = getGlobalId();
            }
        }
    }

    @FastMath
    private static final class Fast extends Kernel {
        private final float[] values = new float[SIZE];

        @Override
        public void run() {
            values[getGlobalId()] = values[getGlobalId()] * 0.3f + 1;
        }
    }
}
