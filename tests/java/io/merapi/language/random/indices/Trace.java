package io.merapi.language.random.indices;

import io.merapi.language.random.indices.Shadow.Actor;
import java.lang.reflect.Array;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The base of a kernel's twin, whose text is the same but for calls of {@code get} and {@code set} in place of
 * brackets. One instance runs once: to measure which indices the body reaches, or to give Java's answer.
 */
public abstract class Trace extends Interpreter {
    private static final int MOST_STEPS = 60_000;

    private final Map<Object, Slot> slots = new IdentityHashMap<>();
    private final Map<Object, Shadow> shadows = new IdentityHashMap<>();
    private final Map<Slot, IntSummaryStatistics> reached = new EnumMap<>(Slot.class);
    private final Set<String> faults = new LinkedHashSet<>();
    private Map<Slot, Object> arrays;
    private boolean measuring;
    private int[] groupArray;
    private int steps;

    /** The launch has a race or takes too long, so it proves nothing. */
    private static final class Unfit extends Stop {
        private static final long serialVersionUID = 1;

        Unfit() {
            super("unfit");
        }
    }

    /** What Java does with the arguments. An item that throws ends there, and the others go on. */
    record Answer(Map<Slot, Object> arrays, Map<Object, Shadow> shadows, Set<String> faults) {
    }

    /** The indices tried in each array, where a bad one reads 0 and writes nothing. Empty if that takes too long. */
    final Optional<Map<Slot, IntSummaryStatistics>> measure(Arguments arguments) {
        measuring = true;
        return answer(arguments).map(ignored -> reached);
    }

    /** Empty if the launch has a race or takes too long. */
    final Optional<Answer> answer(Arguments arguments) {
        arrays = arguments.bind(this);
        arrays.forEach((slot, array) -> slots.put(array, slot));
        for (float[] row : (float[][]) arrays.get(Slot.ROWS)) {
            slots.put(row, Slot.ROW);
        }
        try {
            runItems(arguments.range);
        } catch (Unfit e) {
            return Optional.empty();
        }
        shadows.remove(groupArray);
        return Optional.of(new Answer(arrays, shadows, faults));
    }

    /** What must be the same about an exception on a device. */
    static String describe(RuntimeException thrown) {
        return thrown instanceof NullPointerException ? "NullPointerException"
                : thrown.getClass().getSimpleName() + ": " + thrown.getMessage();
    }

    @Override
    final void startGroup() {
        shadows.remove(groupArray);
        groupArray = null;
    }

    @Override
    final void failed(RuntimeException cause) {
        if (cause instanceof Unfit) {
            throw cause;
        }
        faults.add(cause instanceof Stop ? cause.getMessage() : describe(cause));
    }

    /** Called in each turn of a loop. */
    protected final void step() {
        if (!isReplaying() && ++steps > MOST_STEPS) {
            throw new Unfit();
        }
    }

    protected final int[] localInts(int length) {
        if (groupArray == null) {
            groupArray = new int[length];
            slots.put(groupArray, Slot.TILE);
        }
        return groupArray;
    }

    private boolean reaches(Object array, int index) {
        if (array == null) {
            throw new Stop("NullPointerException");
        }
        int length = Array.getLength(array);
        boolean inside = index >= 0 && index < length;
        if (measuring && slots.containsKey(array)) {
            reached.computeIfAbsent(slots.get(array), slot -> new IntSummaryStatistics()).accept(index);
        } else if (!inside) {
            throw new Stop("ArrayIndexOutOfBoundsException: Index " + index + " out of bounds for length " + length);
        }
        return inside;
    }

    private boolean isWatched(Object array) {
        return !measuring && slots.containsKey(array);
    }

    private long load(Object array, int index) {
        if (isReplaying()) {
            return replayLoad();
        }
        if (!reaches(array, index)) {
            return logLoad(0);
        }
        if (isWatched(array) && !shadows.computeIfAbsent(array, Shadow::new).read(index, actor())) {
            throw new Unfit();
        }
        return logLoad(Elements.load(array, index));
    }

    private void store(Object array, int index, long value, Actor actor) {
        if (isReplaying() || !reaches(array, index)) {
            return;
        }
        if (isWatched(array) && !shadows.computeIfAbsent(array, Shadow::new).write(index, value, actor)) {
            throw new Unfit();
        }
        Elements.store(array, index, value);
    }

    /** Sums and maxima commute among themselves, also between groups, but not with each other. */
    protected final void atomic(String operation, int[] array, int index, int value) {
        if (!isReplaying() && reaches(array, index)) {
            boolean adds = operation.equals("add");
            int item = adds ? -1 : -2;
            store(array, index, adds ? array[index] + value : Math.max(array[index], value),
                    array == groupArray ? new Actor(item, actor().group(), actor().phase()) : new Actor(item, -1, 0));
        }
    }

    protected final float[] get(float[][] array, int index) {
        if (reaches(array, index)) {
            return array[index];
        }
        float[] standIn = {};
        slots.put(standIn, Slot.ROW);
        return standIn;
    }

    protected final int get(int[] array, int index) {
        return (int) load(array, index);
    }

    protected final float get(float[] array, int index) {
        return Float.intBitsToFloat((int) load(array, index));
    }

    protected final short get(short[] array, int index) {
        return (short) load(array, index);
    }

    protected final byte get(byte[] array, int index) {
        return (byte) load(array, index);
    }

    protected final long get(long[] array, int index) {
        return load(array, index);
    }

    protected final void set(float[] array, int index, float value) {
        store(array, index, Float.floatToRawIntBits(value), actor());
    }

    protected final void set(int[] array, int index, long value) {
        store(array, index, value, actor());
    }

    protected final void set(byte[] array, int index, long value) {
        store(array, index, value, actor());
    }

    protected final void set(long[] array, int index, long value) {
        store(array, index, value, actor());
    }
}
