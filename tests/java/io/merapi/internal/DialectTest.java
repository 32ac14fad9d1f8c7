package io.merapi.internal;

import static io.merapi.internal.Jobs.id;
import static io.merapi.language.support.Launches.onOpenCl;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.merapi.Atomics;
import io.merapi.Device;
import io.merapi.DeviceException;
import io.merapi.Range;
import io.merapi.WorkItem;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Per-item fields, address spaces and the other departures from plain Java. */
@Tag("kernel")
class DialectTest {
    private static final int ITEMS = 32;
    private static final int GROUP = 8;

    /** The start of a field's name gives its space, and methods named log stay on the host. */
    abstract static class Subject implements Runnable, Cloneable {
        final int[] out = new int[ITEMS];

        Subject copy() {
            try {
                return (Subject) clone();
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }
    }

    private static Entry entry(Subject kernel, Floats floats, boolean checksIndices) {
        Map<Field, Space> spaces = new HashMap<>();
        for (Field field : kernel.getClass().getDeclaredFields()) {
            field.setAccessible(true);
            Map.of("local", Space.LOCAL, "constant", Space.CONSTANT, "private", Space.privateOf(4)).forEach(
                    (prefix, space) -> spaces.computeIfAbsent(field,
                            unused -> field.getName().startsWith(prefix) ? space : null));
        }
        Set<Method> hostOnly = Arrays.stream(kernel.getClass().getDeclaredMethods())
                .filter(method -> method.getName().equals("log")).collect(Collectors.toSet());
        return Entry.perItem(kernel, "run", own -> own::run, Subject::copy,
                new Dialect(floats, checksIndices, spaces, hostOnly));
    }

    private static Entry entry(Subject kernel) {
        return entry(kernel, Floats.EXACT, true);
    }

    private static void run(Entry entry) {
        Jobs.run(Job.of(entry, Range.of(ITEMS).withGroup(GROUP)));
    }

    private static void assertYields(Subject kernel, IntUnaryOperator expected) {
        run(entry(kernel));
        assertArrayEquals(IntStream.range(0, ITEMS).map(expected).toArray(), kernel.out);
    }

    private static String source(Entry entry) {
        return Engine.inspect(entry, Device.best()).source();
    }

    static final class Random extends Subject {
        long seed = -7;
        byte last = 5;

        /** Long enough, and called often enough, to stay a function. */
        int next() {
            for (int round = 0; round < 3; round++) {
                seed ^= seed << 13;
                seed ^= seed >>> 7;
                seed ^= seed << 17;
                seed += seed * 31 + last;
                seed -= seed >> 9 & seed * 3;
                seed ^= seed * 5 + (seed >>> 11) - round;
                last += (byte) seed;
            }
            return (int) seed;
        }

        int item(int i) {
            seed = i + 1;
            last = (byte) i;
            return next() + next() + next() + next() + next() + next() + next() + next() + next() + next() + last;
        }

        @Override
        public void run() {
            out[id()] = item(id());
        }
    }

    @Test
    void writtenFieldsAreNotSharedAndTheHostKeepsItsValues() {
        Random kernel = new Random();
        assertYields(kernel, new Random()::item);
        assertEquals(List.of(-7L, (byte) 5), List.of(kernel.seed, kernel.last));
        assertTrue(!onOpenCl() || source(entry(kernel)).contains("_next(shared"));
    }

    @Test
    void onADeviceEachItemStartsWithTheHostsValuesAndKeepsItsOwnAcrossBarriers() {
        assumeTrue(onOpenCl());
        assertYields(new Subject() {
            int count = 40;

            @Override
            public void run() {
                count += id();
                WorkItem.current().barrier();
                out[id()] = count;
            }
        }, i -> 40 + i);
    }

    static class Owner extends Subject {
        final Part[] parts = {new Part()};
        int scale = 3;
        int scratch;

        final class Part {
            int scale() {
                return scale;
            }

            int scratch() {
                return scratch;
            }
        }

        @Override
        public void run() {
            scratch = id();
            out[id()] = scratch * parts[0].scale();
        }
    }

    @Test
    void objectsInArraysMayReadOnlyTheKernelsUnwrittenFields() {
        assertYields(new Owner(), i -> 3 * i);
        assumeTrue(onOpenCl());
        Entry entry = entry(new Owner() {
            @Override
            public void run() {
                scratch = id();
                out[id()] = parts[0].scratch();
            }
        });
        String message = assertThrows(DeviceException.class, () -> run(entry)).getMessage();
        assertTrue(message.contains("per-item fields"), message);
    }

    static final class Scratch extends Subject {
        final int[] privateTable = {10, 20};
        float[] privateAbsent;

        @Override
        public void run() {
            int i = id();
            privateTable[i % 4] += i;
            Atomics.add(privateTable, 3, 100);
            privateAbsent[i % 4] += 2;
            WorkItem.current().barrier();
            out[i] = (int) privateAbsent[0] + privateAbsent.length;
            for (int value : privateTable) {
                out[i] += value;
            }
        }
    }

    @Test
    void eachItemHasAPaddedCopyOfAPrivateArray() {
        Scratch kernel = new Scratch();
        assertYields(kernel, i -> 134 + i + (i % 4 == 0 ? 2 : 0));
        assertArrayEquals(new int[] {10, 20}, kernel.privateTable);
        assertNull(kernel.privateAbsent);
    }

    @Test
    void aPrivateArrayIsResetBetweenAWorkersItemsAndChecked() {
        Subject kernel = new Subject() {
            int[] privateSums;

            @Override
            public void run() {
                out[id()] = ++privateSums[0] + privateSums[out[id()]];
            }
        };
        assertYields(kernel, i -> 2);
        kernel.out[9] = 4;
        assertEquals("Index 4 out of bounds for length 4",
                assertThrows(ArrayIndexOutOfBoundsException.class, () -> run(entry(kernel))).getMessage());
    }

    static final class Mirror extends Subject {
        int[] localRow = IntStream.range(100, 100 + GROUP).toArray();

        @Override
        public void run() {
            int me = WorkItem.current().localId(0);
            localRow[me] += id();
            WorkItem.current().barrier();
            out[id()] = localRow[GROUP - 1 - me] + localRow.length;
        }
    }

    @Test
    void eachGroupHasAZeroedLocalArrayOfTheHostsLength() {
        Mirror kernel = new Mirror();
        assertYields(kernel, i -> (i ^ GROUP - 1) + GROUP);
        assertEquals(100, kernel.localRow[0]);
        kernel.localRow = new int[GROUP + 3];
        assertYields(kernel, i -> (i ^ GROUP - 1) + GROUP + 3);
    }

    @SuppressWarnings("checkstyle:ConstantName")
    static final class StaticMirror extends Subject {
        static final int[] localRow = new int[GROUP];

        @Override
        public void run() {
            int me = WorkItem.current().localId(0);
            localRow[me] = id();
            WorkItem.current().barrier();
            out[id()] = localRow[GROUP - 1 - me];
        }
    }

    @Test
    void groupsDoNotMeetInAStaticLocalArray() {
        assertYields(new StaticMirror(), i -> i ^ GROUP - 1);
        assertEquals(onOpenCl() ? 0 : ITEMS - GROUP, StaticMirror.localRow[0]);
    }

    static final class Tiles extends Subject {
        final short[][][] localTile = new short[2][2][2];
        final AtomicInteger[] localCounters = new AtomicInteger[3];

        static int sum(short[] row) {
            return row[0] + row[row.length - 1];
        }

        @Override
        public void run() {
            int me = WorkItem.current().localId(0);
            localTile[me / 4][me / 2 % 2][me % 2] = (short) id();
            localCounters[1 + me % 2].addAndGet(id());
            WorkItem.current().barrier();
            short[][] plane = localTile[1 - me / 4];
            out[id()] = sum(plane[1]) + 1000 * localCounters[2].get() + (plane == localTile[0] ? 0 : 500);
        }
    }

    @Test
    void localArraysMayBeNestedOrAtomic() {
        assertYields(new Tiles(), i -> {
            int first = i / GROUP * GROUP;
            return 2 * first + (i % GROUP < 4 ? 13 + 500 : 5) + 1000 * (4 * first + 16);
        });
    }

    @Test
    void aDeviceRefusesALocalArrayThatIsNotRectangular() {
        assumeTrue(onOpenCl());
        Tiles kernel = new Tiles();
        kernel.localTile[1][0] = new short[3];
        String message = assertThrows(DeviceException.class, () -> run(entry(kernel))).getMessage();
        assertTrue(message.contains("the rows of the local array localTile differ"), message);
    }

    static final class Lookup extends Subject {
        int[] constantTable = {3, 4};

        @Override
        public void run() {
            out[id()] = constantTable[id() % 2];
        }
    }

    @Test
    void constantMemorySeesChangesAndTakesOnlySmallArrays() {
        Lookup kernel = new Lookup();
        assertYields(kernel, i -> 3 + i % 2);
        kernel.constantTable[1] = 3;
        assertYields(kernel, i -> 3);
        assertTrue(!onOpenCl() || source(entry(kernel)).contains("__constant int *"));
        kernel.constantTable = IntStream.range(7, 100_000).toArray();
        assertYields(kernel, i -> 7 + i % 2);
        assertFalse(onOpenCl() && source(entry(kernel)).contains("__constant"));
    }

    @Test
    void aHostOnlyMethodRunsOnlyOnThreads() {
        assertYields(new Subject() {
            synchronized void log(String text, long number) {
                out[(int) number] = text.length();
            }

            @Override
            public void run() {
                log("item " + id() % 10, id());
                out[id()] += 1;
            }
        }, i -> onOpenCl() ? 1 : 7);
    }

    @Test
    void withoutChecksADeviceReadsZeroAndDropsWritesOutsideAnArray() {
        assumeTrue(onOpenCl());
        Subject kernel = new Subject() {
            final long[] values = {5, 6};

            @Override
            public void run() {
                out[id() + 1] = 1 + (int) values[id() - 1];
            }
        };
        run(entry(kernel, Floats.EXACT, false));
        assertArrayEquals(new int[] {0, 1, 6, 7, 1}, Arrays.copyOf(kernel.out, 5));
        assertThrows(ArrayIndexOutOfBoundsException.class, () -> run(entry(kernel)));
    }

    static final class Waves extends Subject {
        final float[] values = {Float.NaN, -0f, 0.5f};

        @Override
        public void run() {
            float value = values[id() % 3];
            out[id()] = Float.floatToIntBits(id() % 3 < 2 ? Math.min(value, id() % 3 - 1) : (float) Math.sin(value));
        }
    }

    @Test
    void relaxedFloatsNeedNoDoublesAndKeepJavasMinimum() {
        Waves kernel = new Waves();
        run(entry(kernel, Floats.RELAXED, true));
        assertEquals(Float.NaN, Float.intBitsToFloat(kernel.out[0]));
        assertEquals(-0f, Float.intBitsToFloat(kernel.out[1]));
        assertEquals(Math.sin(0.5), Float.intBitsToFloat(kernel.out[2]), 1e-6);
        assertFalse(onOpenCl() && source(entry(kernel, Floats.RELAXED, true)).contains("double"));
    }

    @Test
    void thePropertyForcesExactFloats() {
        Entry entry = entry(new Waves(), Floats.RELAXED, true);
        String saved = System.getProperty("merapi.floats", "");
        try {
            System.setProperty("merapi.floats", "exact");
            assertEquals(Floats.EXACT, entry.floats());
            assertTrue(!onOpenCl() || source(entry).contains("FP_CONTRACT OFF"));
            System.setProperty("merapi.floats", "exactly");
            assertThrows(IllegalArgumentException.class, entry::floats);
        } finally {
            System.setProperty("merapi.floats", saved);
        }
    }

    @Test
    void whatCannotBeHonouredIsRejectedAtOnce() throws ReflectiveOperationException {
        Map<Field, Space> nested = Map.of(Tiles.class.getDeclaredField("localTile"), Space.privateOf(2));
        assertThrows(IllegalArgumentException.class, () -> new Dialect(Floats.EXACT, true, nested, Set.of()));
        Set<Method> withResult = Set.of(Random.class.getDeclaredMethod("next"));
        assertThrows(IllegalArgumentException.class, () -> new Dialect(Floats.EXACT, true, Map.of(), withResult));
    }
}
