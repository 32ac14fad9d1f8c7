package io.merapi.language.random.indices;

import java.lang.reflect.Array;
import java.util.HashSet;
import java.util.Set;

/** Who has touched each element of one array, and what was written there. */
final class Shadow {
    /** An item, or all items that apply one atomic operation. The phases of all groups are numbered together. */
    record Actor(int item, int group, int phase) {
    }

    private record Write(int index, long value) {
    }

    private static final int SEVERAL = Integer.MIN_VALUE;

    private final Actor[] readers;
    private final Actor[] writers;
    private final Set<Write> writes = new HashSet<>();

    Shadow(Object array) {
        readers = new Actor[Array.getLength(array)];
        writers = new Actor[readers.length];
    }

    /** Returns false if the read races with a write. */
    boolean read(int index, Actor actor) {
        Actor earlier = readers[index];
        if (earlier == null || isOrdered(earlier, actor)) {
            readers[index] = actor;
        } else {
            readers[index] = new Actor(SEVERAL, earlier.group == actor.group ? actor.group : SEVERAL, actor.phase);
        }
        return isOrdered(writers[index], actor);
    }

    /** Returns false if the write races with any access. */
    boolean write(int index, long value, Actor actor) {
        boolean ordered = isOrdered(writers[index], actor) && isOrdered(readers[index], actor);
        writers[index] = actor;
        writes.add(new Write(index, value));
        return ordered;
    }

    private static boolean isOrdered(Actor earlier, Actor later) {
        return earlier == null
                || earlier.group == later.group && (earlier.item == later.item || earlier.phase != later.phase);
    }

    boolean wasWritten(int index, long value) {
        return writes.contains(new Write(index, value));
    }

    boolean wasUpdatedAtomically(int index) {
        return writers[index] != null && writers[index].item < 0;
    }
}
