package io.merapi.language.random.indices;

import io.merapi.Range;
import io.merapi.language.random.indices.Shadow.Actor;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs the items of a range one after another in plain Java, with the ids and barriers of a kernel. To pass a barrier
 * without threads, an item is run again from its start and is given the values that it loaded before.
 */
public abstract class Interpreter {
    private static final int DEFAULT_GROUP_LIMIT = 256;
    private static final Stop AT_BARRIER = new Stop("at a barrier");

    private final int[] sizes = new int[3];
    private final int[] groupSizes = new int[3];
    private int group;
    private int local;
    private int phases;
    private Actor actor;
    private int barriersToReplay;
    private List<Long> loads;
    private int loadsReplayed;

    /** Ends an item, cheaply. */
    static class Stop extends RuntimeException {
        private static final long serialVersionUID = 1;

        Stop(String message) {
            super(message, null, false, false);
        }
    }

    /** The work of one item. */
    public abstract void run();

    abstract void startGroup();

    /** Notes why an item ended early, or throws to end the run. */
    abstract void failed(RuntimeException cause);

    final void runItems(Range range) {
        int room = DEFAULT_GROUP_LIMIT;
        for (int dimension = 0; dimension < 3; dimension++) {
            sizes[dimension] = range.size(dimension);
            int divisor = Math.max(1, room);
            while (sizes[dimension] % divisor != 0) {
                divisor--;
            }
            groupSizes[dimension] = range.groupSize(dimension).orElse(divisor);
            room /= groupSizes[dimension];
        }
        for (group = 0; group < getNumGroups(0) * getNumGroups(1) * getNumGroups(2); group++) {
            startGroup();
            runGroup();
        }
    }

    /** A group in which an item has failed goes no further than the next barrier. */
    private void runGroup() {
        List<List<Long>> waiting = new ArrayList<>();
        for (int count = groupSizes[0] * groupSizes[1] * groupSizes[2]; count > 0; count--) {
            waiting.add(new ArrayList<>());
        }
        boolean failed = false;
        for (int barriers = 0; !failed && waiting.stream().anyMatch(log -> log != null); barriers++, phases++) {
            for (local = 0; local < waiting.size(); local++) {
                loads = waiting.set(local, null);
                if (loads == null) {
                    continue;
                }
                actor = new Actor(local, group, phases);
                barriersToReplay = barriers;
                loadsReplayed = 0;
                try {
                    run();
                } catch (RuntimeException e) {
                    if (e == AT_BARRIER) {
                        waiting.set(local, loads);
                    } else {
                        failed(e);
                        failed = true;
                    }
                }
            }
        }
    }

    final Actor actor() {
        return actor;
    }

    final boolean isReplaying() {
        return barriersToReplay > 0;
    }

    final long replayLoad() {
        return loads.get(loadsReplayed++);
    }

    final long logLoad(long value) {
        loads.add(value);
        return value;
    }

    protected final void barrier() {
        if (barriersToReplay-- == 0) {
            throw AT_BARRIER;
        }
    }

    protected final int getGlobalId(int dimension) {
        return getGroupId(dimension) * groupSizes[dimension] + getLocalId(dimension);
    }

    protected final int getLocalId() {
        return getLocalId(0);
    }

    protected final int getLocalId(int dimension) {
        int rest = local;
        for (int lower = 0; lower < dimension; lower++) {
            rest /= groupSizes[lower];
        }
        return rest % groupSizes[dimension];
    }

    protected final int getGroupId() {
        return getGroupId(0);
    }

    protected final int getGroupId(int dimension) {
        int rest = group;
        for (int lower = 0; lower < dimension; lower++) {
            rest /= getNumGroups(lower);
        }
        return rest % getNumGroups(dimension);
    }

    protected final int getGlobalSize() {
        return sizes[0];
    }

    protected final int getGlobalSize(int dimension) {
        return sizes[dimension];
    }

    protected final int getLocalSize() {
        return groupSizes[0];
    }

    protected final int getLocalSize(int dimension) {
        return groupSizes[dimension];
    }

    private int getNumGroups(int dimension) {
        return sizes[dimension] / groupSizes[dimension];
    }
}
