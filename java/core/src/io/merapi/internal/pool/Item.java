package io.merapi.internal.pool;

import io.merapi.WorkItem;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/**
 * One thread's position in a launch. A {@link Walk} steps it through a slice, which is a run of consecutive items of
 * one group. When an item reaches a barrier, the rest of the slice moves to other threads. So nobody needs to know
 * beforehand whether a kernel has barriers, and no item runs twice.
 */
public final class Item implements WorkItem {
    private final Launch launch;
    private final Grid grid;
    private int x;
    private int y;
    private int z;
    /** Null until an item needs it, unless the group is spread over threads from the start. */
    private Group group;
    /** The slice, as indices within the group. The items from start up to this one have returned. */
    private int start;
    private int end;
    private boolean stopped;
    private boolean waited;
    /** How many local arrays the item at that position has asked for. Resetting it would slow every item. */
    private int localsTaken;
    private long takenInGroup;
    private int takenAtIndex;

    Item(Launch launch, Grid grid) {
        this.launch = launch;
        this.grid = grid;
    }

    /** Returns whether the calling thread is inside a kernel. */
    public static boolean isRunning() {
        return CurrentItem.peek() != null;
    }

    /** Returns the item that the calling thread is running. */
    public static Item current() {
        Item item = CurrentItem.get();
        if (item == null) {
            throw new IllegalStateException("no kernel is executing on this thread; call execute instead of run");
        }
        return item;
    }

    /** Returns the number of the running pass. */
    public int pass() {
        return launch.pass();
    }

    /** Returns the arrays that this item's group has in place of fields. Its first item to ask creates them. */
    public Object[] groupFields(Supplier<Object[]> create) {
        return group().fields(create);
    }

    /** The group is null if no other thread knows of it. */
    void beginSlice(Group shared, int from, int to) {
        group = shared;
        start = from;
        end = to;
        waited = false;
    }

    int sliceEnd() {
        return end;
    }

    void endSlice() {
        if (group != null) {
            group.leave(end - start);
            group = null;
        }
    }

    /** Ends the group after a fault. The slice of the shared one, if there is one, may not have begun. */
    void abandonSlice(Group shared) {
        Group faulted = shared == null ? group : shared;
        if (faulted != null) {
            faulted.abandon();
        }
    }

    void beginLayer(int newZ) {
        z = newZ;
        stopped = false;
    }

    void moveTo(int newX, int newY) {
        x = newX;
        y = newY;
    }

    /** Returns whether the loop must end after this item, which has brought its group about or met a barrier. */
    boolean isStopped() {
        return stopped;
    }

    /** Returns whether the last slice met a barrier. */
    boolean hasWaited() {
        return waited;
    }

    /** Returns this item's number in its group. */
    int index() {
        return (localId(2) * grid.y().groupSize() + localId(1)) * grid.x().groupSize() + localId(0);
    }

    long groupNumber() {
        return ((long) groupId(2) * grid.y().groups() + groupId(1)) * grid.x().groups() + groupId(0);
    }

    private Group group() {
        if (group == null) {
            group = new Group(launch.relay(), groupNumber(), grid.groupVolume(), grid.groupVolume());
            stopped = true;
        }
        return group;
    }

    @Override
    public void barrier() {
        int index = index();
        int returned = index - start;
        int handedOverEnd = end;
        start = index;
        end = index + 1;
        stopped = true;
        waited = true;
        group().arrive(returned, end, handedOverEnd);
    }

    @Override
    public int globalId(int dimension) {
        Objects.checkIndex(dimension, Grid.DIMENSIONS);
        return dimension == 0 ? x : dimension == 1 ? y : z;
    }

    @Override
    public int localId(int dimension) {
        return grid.axis(dimension).localOf(globalId(dimension));
    }

    @Override
    public int groupId(int dimension) {
        return grid.axis(dimension).groupOf(globalId(dimension));
    }

    @Override
    public int globalSize(int dimension) {
        return grid.axis(dimension).size();
    }

    @Override
    public int localSize(int dimension) {
        return grid.axis(dimension).groupSize();
    }

    @Override
    public int numGroups(int dimension) {
        return grid.axis(dimension).groups();
    }

    @Override
    public int[] localInts(int length) {
        return nextLocal(int[].class, int[]::new, length);
    }

    @Override
    public long[] localLongs(int length) {
        return nextLocal(long[].class, long[]::new, length);
    }

    @Override
    public float[] localFloats(int length) {
        return nextLocal(float[].class, float[]::new, length);
    }

    @Override
    public double[] localDoubles(int length) {
        return nextLocal(double[].class, double[]::new, length);
    }

    @Override
    public short[] localShorts(int length) {
        return nextLocal(short[].class, short[]::new, length);
    }

    @Override
    public char[] localChars(int length) {
        return nextLocal(char[].class, char[]::new, length);
    }

    @Override
    public byte[] localBytes(int length) {
        return nextLocal(byte[].class, byte[]::new, length);
    }

    @Override
    public boolean[] localBooleans(int length) {
        return nextLocal(boolean[].class, boolean[]::new, length);
    }

    private <A> A nextLocal(Class<A> type, IntFunction<A> create, int length) {
        if (takenInGroup != group().number() || takenAtIndex != index()) {
            takenInGroup = group.number();
            takenAtIndex = index();
            localsTaken = 0;
        }
        A array = group.local(localsTaken, type, create, length);
        localsTaken++;
        return array;
    }
}
