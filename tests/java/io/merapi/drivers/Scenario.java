package io.merapi.drivers;

import io.merapi.Device;
import io.merapi.Execution;
import io.merapi.Kernel;
import io.merapi.OpenClKernel;
import io.merapi.OpenClSource;
import io.merapi.Parallel;
import io.merapi.PinnedMemory;
import io.merapi.Range;
import io.merapi.Resident;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;

/** Work that a sweep disturbs. Each adds to its data, so work that is applied twice shows. */
enum Scenario {
    /** Goes through the tray. */
    SMALL {
        @Override
        Trial prepare() {
            return adding(FEW, 1, (values, done) -> done.accept(add(values)));
        }
    },
    LARGE {
        @Override
        Trial prepare() {
            return adding(MANY, 1, (values, done) -> done.accept(add(values)));
        }
    },
    RESIDENT {
        @Override
        Trial prepare() {
            return adding(MANY, 3, (values, done) -> {
                try (Resident kept = Device.best().keep(values)) {
                    done.accept(add(values));
                    done.accept(add(values));
                    kept.download(values, 0, FEW);
                    done.accept(add(values));
                }
            });
        }
    },
    HAND_WRITTEN {
        private OpenClKernel kernel;

        @Override
        Trial prepare() {
            return adding(MANY, 1, (values, done) -> {
                if (kernel == null) {
                    kernel = OpenClSource.of("kernel void add(global int *v) { v[get_global_id(0)] += 1; }")
                            .build(Device.best(), "add");
                }
                done.accept(kernel.execute(Range.of(values.length), values));
            });
        }
    },
    PINNED {
        @Override
        Trial prepare() {
            return adding(MANY, 1, (values, done) -> {
                try (PinnedMemory memory = Device.best().allocatePinned(MANY * Integer.BYTES)) {
                    IntBuffer buffer = memory.buffer().asIntBuffer().put(0, values);
                    try {
                        done.accept(Parallel.forEach(MANY, i -> buffer.put(i, buffer.get(i) + 1)));
                    } finally {
                        buffer.get(0, values);
                    }
                }
            });
        }
    },
    /** Rows in the device heap, and an array that comes down after them. */
    NESTED {
        @Override
        Trial prepare() {
            int[][] rows = new int[MANY / FEW][FEW];
            int[] counts = new int[rows.length];
            return new Trial(done -> done.accept(new Kernel() {
                @Override
                public void run() {
                    int[] row = rows[getGlobalId()];
                    for (int i = 0; i < row.length; i++) {
                        row[i]++;
                    }
                    counts[getGlobalId()]++;
                }
            }.execute(rows.length)), MANY + rows.length, 1,
                    i -> i < MANY ? rows[i / FEW][i % FEW] : counts[i - MANY]);
        }
    },
    /** The kernel stores new objects, so its results come down in several steps. */
    OBJECTS {
        @Override
        Trial prepare() {
            Box[] boxes = new Box[FEW];
            Arrays.setAll(boxes, Box::new);
            int[] counts = new int[FEW];
            return new Trial(done -> done.accept(Parallel.forEach(FEW, i -> {
                boxes[i] = new Box(boxes[i].value() + 1);
                counts[i]++;
            })), 2 * FEW, 1, i -> i < FEW ? boxes[i].value() - i : counts[i - FEW]);
        }
    },
    /** A group whose last item throws. It cannot tell where it ran. */
    THROWING {
        @Override
        Trial prepare() {
            return adding(2, 1, (values, done) -> {
                try {
                    Parallel.forEach(Range.of(2).withGroup(2), item -> {
                        int[] shared = item.localInts(2);
                        int me = item.localId(0);
                        shared[me] = ++values[me];
                        item.barrier();
                        if (me == 1) {
                            throw new IllegalStateException("saw " + shared[0]);
                        }
                    });
                    throw new AssertionError("nothing was thrown");
                } catch (IllegalStateException e) {
                    if (!"saw 1".equals(e.getMessage())) {
                        throw e;
                    }
                }
            });
        }
    },
    /** Several launches that count as one. Element i goes from 1 to i + 1. */
    PREFIX_SUM {
        @Override
        Trial prepare() {
            int[] values = new int[MANY];
            Arrays.fill(values, 1);
            return new Trial(done -> done.accept(Parallel.prefixSum(values)), MANY - 1, 1,
                    i -> values[i + 1] == 1 ? 0 : values[i + 1] == i + 2 ? 1 : -1);
        }
    };

    private static final int FEW = 1000;
    /** Too many ints for the tray. */
    private static final int MANY = 72 * FEW;

    /** Returns the work on fresh data. */
    abstract Trial prepare();

    static List<Scenario> parse(String names) {
        return Arrays.stream(names.split(" +")).map(Scenario::valueOf).toList();
    }

    private static Execution add(int[] values) {
        return Parallel.forEach(values.length, i -> values[i]++);
    }

    private static Trial adding(int length, int steps, ArrayWork work) {
        int[] values = new int[length];
        Arrays.setAll(values, i -> 7 * i);
        return new Trial(done -> work.run(values, done), length, steps, i -> values[i] - 7 * i);
    }

    private interface ArrayWork {
        void run(int[] values, Consumer<Execution> done);
    }

    private record Box(int value) {
    }

    /**
     * One run.
     *
     * @param work tells its argument of each launch that returns
     * @param steps how often all the work adds to each element
     * @param stepsTaken how often that has happened to the element at an index
     */
    record Trial(Consumer<Consumer<Execution>> work, int length, int steps, IntUnaryOperator stepsTaken) {
        void requireSteps(int fewest) {
            for (int i = 0; i < length; i++) {
                int taken = stepsTaken.applyAsInt(i);
                if (taken < fewest || taken > steps) {
                    throw new AssertionError("element " + i + " has taken " + taken + " steps of " + steps);
                }
            }
        }
    }
}
