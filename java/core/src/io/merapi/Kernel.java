package io.merapi;

import io.merapi.internal.AsyncLaunch;
import io.merapi.internal.Control;
import io.merapi.internal.Engine;
import io.merapi.internal.Entry;
import io.merapi.internal.Job;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.DoubleConsumer;

/**
 * Code that runs once for each item of a range, in parallel.
 *
 * <pre>{@code
 * Kernel add = new Kernel() {
 *     public void run() {
 *         int i = getGlobalId();
 *         sum[i] = a[i] + b[i];
 *     }
 * };
 * add.execute(sum.length);
 * }</pre>
 *
 * <p>All items share the kernel object and what it refers to. Items run in no fixed order, so two of them may touch
 * one element only if both read it, if they use {@link Atomics}, or if a {@link #barrier()} separates them. Such a
 * kernel gives the results of a plain loop on every device.
 *
 * <p>A kernel holds no resources and may be executed any number of times, from any thread.
 */
public abstract class Kernel {
    /** Creates a kernel. No device is touched until it is prepared or executed. */
    protected Kernel() {
    }

    /** Does the work of one item. */
    public abstract void run();

    /** Runs {@code size} items on {@link Device#best()}. See {@link #execute(Device, Range)}. */
    public final Execution execute(int size) {
        return execute(Range.of(size));
    }

    /** Runs a range on {@link Device#best()}. See {@link #execute(Device, Range)}. */
    public final Execution execute(Range range) {
        return execute(Device.best(), range);
    }

    /**
     * Runs each item of a range once, and returns when the results are in the Java heap. If the device cannot run
     * this kernel, the thread pool does and {@link Execution#fallbackReason()} says why.
     *
     * <p>What an item throws is thrown from here. Other items may or may not have run by then, so each element holds
     * its old value or one that the kernel wrote. The same holds after an interrupt, which ends a long launch
     * once the items that have begun are done. One that was pending at the call does so only after a second.
     *
     * @throws CancellationException if an interrupt ended the launch; the thread's interrupt status is kept
     * @throws DeviceException if the device cannot run the kernel and {@code -Dmerapi.fallback=never} is set, or if
     *     it failed after results had begun to arrive
     */
    public final Execution execute(Device device, Range range) {
        AsyncLaunch.awaitQueued(this);
        return Engine.execute(entry(), device, range);
    }

    /**
     * Does the same as {@link #execute(Device, Range)}, and reports how far the launch has come.
     *
     * @param progress is called on the launching thread with the share of the items that are done: rising, at most once
     *     for each hundredth, and at last with 1 if the launch succeeds. What it throws ends the launch. It must not
     *     launch kernels or move kept data.
     */
    public final Execution execute(Device device, Range range, DoubleConsumer progress) {
        Job job = Job.of(entry(), range);
        AsyncLaunch.awaitQueued(this);
        return Engine.execute(job.withControl(new Control(null, Objects.requireNonNull(progress, "progress"))), device);
    }

    /** Starts {@code size} items on {@link Device#best()}. See {@link #executeAsync(Device, Range)}. */
    public final CompletableFuture<Execution> executeAsync(int size) {
        return executeAsync(Range.of(size));
    }

    /** Starts a range on {@link Device#best()}. See {@link #executeAsync(Device, Range)}. */
    public final CompletableFuture<Execution> executeAsync(Range range) {
        return executeAsync(Device.best(), range);
    }

    /**
     * Does {@link #execute(Device, Range)} on a daemon thread. The launches of one kernel object run one after another
     * in the order of the calls, whether or not one fails, and {@code execute} waits for those before it. A launch
     * reads the kernel's fields when it begins, so leave them and their data alone until the future is done.
     *
     * <p>Cancelling the future, or completing it in another way such as {@code orTimeout}, drops a launch that has not
     * begun and ends a running one as an interrupt does. Its {@code get} and {@code join} then wait until the launch
     * has stopped.
     *
     * @return a future that completes with what {@code execute} would return or throw
     */
    public final CompletableFuture<Execution> executeAsync(Device device, Range range) {
        return submit(device, range, null);
    }

    /**
     * Does the same as {@link #executeAsync(Device, Range)}, with progress as in
     * {@link #execute(Device, Range, DoubleConsumer)}.
     */
    public final CompletableFuture<Execution> executeAsync(Device device, Range range, DoubleConsumer progress) {
        return submit(device, range, Objects.requireNonNull(progress, "progress"));
    }

    /** Prepares for {@link Device#best()}. See {@link #prepare(Device)}. */
    public final Execution prepare() {
        return prepare(Device.best());
    }

    /**
     * Pays for device discovery, translation and the driver's build now instead of in the first {@code execute}.
     * Runs no item. Set the kernel's reference fields first, since the code depends on which of them are null.
     *
     * @return where the kernel would run, and what preparing it cost
     * @throws DeviceException if the device cannot run the kernel and {@code -Dmerapi.fallback=never} is set
     */
    public final Execution prepare(Device device) {
        return Engine.prepare(entry(), device);
    }

    /** Returns this item's position in the range, in dimension 0. */
    protected final int getGlobalId() {
        return WorkItem.current().globalId(0);
    }

    /** Returns this item's position in the range, in dimension 0, 1 or 2. */
    protected final int getGlobalId(int dimension) {
        return WorkItem.current().globalId(dimension);
    }

    /** Returns this item's position in its group, in dimension 0. */
    protected final int getLocalId() {
        return WorkItem.current().localId(0);
    }

    /** Returns this item's position in its group, in dimension 0, 1 or 2. */
    protected final int getLocalId(int dimension) {
        return WorkItem.current().localId(dimension);
    }

    /** Returns the position of this item's group among the groups, in dimension 0. */
    protected final int getGroupId() {
        return WorkItem.current().groupId(0);
    }

    /** Returns the position of this item's group among the groups, in dimension 0, 1 or 2. */
    protected final int getGroupId(int dimension) {
        return WorkItem.current().groupId(dimension);
    }

    /** Returns the number of items in the range, in dimension 0. */
    protected final int getGlobalSize() {
        return WorkItem.current().globalSize(0);
    }

    /** Returns the number of items in the range, in dimension 0, 1 or 2. */
    protected final int getGlobalSize(int dimension) {
        return WorkItem.current().globalSize(dimension);
    }

    /** Returns the number of items in a group, in dimension 0. */
    protected final int getLocalSize() {
        return WorkItem.current().localSize(0);
    }

    /** Returns the number of items in a group, in dimension 0, 1 or 2. */
    protected final int getLocalSize(int dimension) {
        return WorkItem.current().localSize(dimension);
    }

    /** Returns the number of groups, in dimension 0. */
    protected final int getNumGroups() {
        return WorkItem.current().numGroups(0);
    }

    /** Returns the number of groups, in dimension 0, 1 or 2. */
    protected final int getNumGroups(int dimension) {
        return WorkItem.current().numGroups(dimension);
    }

    /** Waits for the other items of this group. See {@link WorkItem#barrier()}. */
    protected final void barrier() {
        WorkItem.current().barrier();
    }

    /** Returns an array that this group shares. See {@link WorkItem} for the rules. */
    protected final int[] localInts(int length) {
        return WorkItem.current().localInts(length);
    }

    /** Returns an array that this group shares. See {@link WorkItem} for the rules. */
    protected final long[] localLongs(int length) {
        return WorkItem.current().localLongs(length);
    }

    /** Returns an array that this group shares. See {@link WorkItem} for the rules. */
    protected final float[] localFloats(int length) {
        return WorkItem.current().localFloats(length);
    }

    /** Returns an array that this group shares. See {@link WorkItem} for the rules. */
    protected final double[] localDoubles(int length) {
        return WorkItem.current().localDoubles(length);
    }

    /** Returns an array that this group shares. See {@link WorkItem} for the rules. */
    protected final short[] localShorts(int length) {
        return WorkItem.current().localShorts(length);
    }

    /** Returns an array that this group shares. See {@link WorkItem} for the rules. */
    protected final char[] localChars(int length) {
        return WorkItem.current().localChars(length);
    }

    /** Returns an array that this group shares. See {@link WorkItem} for the rules. */
    protected final byte[] localBytes(int length) {
        return WorkItem.current().localBytes(length);
    }

    /** Returns an array that this group shares. See {@link WorkItem} for the rules. */
    protected final boolean[] localBooleans(int length) {
        return WorkItem.current().localBooleans(length);
    }

    private CompletableFuture<Execution> submit(Device device, Range range, DoubleConsumer progress) {
        Objects.requireNonNull(device, "device");
        Job job = Job.of(entry(), range);
        return AsyncLaunch.submit(this,
                future -> Engine.execute(job.withControl(new Control(future, progress)), device));
    }

    private Entry entry() {
        return Entry.of(this);
    }
}
