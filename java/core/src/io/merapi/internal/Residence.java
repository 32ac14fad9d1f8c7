package io.merapi.internal;

import io.merapi.DeviceException;
import io.merapi.internal.opencl.KeptArrays;
import io.merapi.internal.opencl.Outcome;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Primitive arrays that stay on a device between the launches that are given this residence. An array goes up at its
 * first launch, and after that moves only when asked. Wherever a method takes an array, an array of arrays stands for
 * its leaves, and anything else is ignored. Thread-safe: launches and calls take turns.
 *
 * <p>Arrays are known by identity and held weakly. Device memory is freed once the array or the residence is
 * unreachable. Everything comes home before a launch on another device or on threads.
 *
 * <p>Two kinds of array move with every launch all the same: any on a device that uses host memory, and those that the
 * kernel reaches through an array of references.
 */
public final class Residence {
    private final KeptArrays kept;

    private Residence(boolean keepsAll) {
        kept = new KeptArrays(keepsAll);
    }

    /** Returns a residence that keeps every array that its launches use. */
    public static Residence ofAll() {
        return new Residence(true);
    }

    /** Returns a residence that keeps only the arrays given to {@link #keep}. */
    public static Residence ofNamed() {
        return new Residence(false);
    }

    /** Keeps the array from its next launch on. */
    public void keep(Object array) {
        forEachLeaf(array, kept::add);
    }

    /**
     * Downloads the array, and undoes {@link #keep}.
     *
     * @throws DeviceException if the device fails
     */
    public void release(Object array) {
        download(array);
        forEachLeaf(array, kept::remove);
    }

    /** Gives up the device's copy, so that the next launch to use the array reads it from the host. */
    public void upload(Object array) {
        forEachLeaf(array, kept::outdate);
    }

    /**
     * Copies the array to the host if a launch has written it since it last moved.
     *
     * @throws DeviceException if the device fails
     */
    public Outcome.Ran download(Object array) {
        Set<Object> leaves = Collections.newSetFromMap(new IdentityHashMap<>());
        forEachLeaf(array, leaves::add);
        return succeeded(kept.download(leaves));
    }

    /**
     * Downloads every array and gives up the device's copies, so that Java code can work on the data.
     *
     * @throws DeviceException if the device fails
     */
    public Outcome.Ran bringHome() {
        return succeeded(kept.bringHome());
    }

    /** Frees the device's copies without downloading them. The next launch uploads again. */
    public void discard() {
        kept.outdateAll();
    }

    KeptArrays kept() {
        return kept;
    }

    private static Outcome.Ran succeeded(Outcome outcome) {
        if (outcome instanceof Outcome.Failed failed) {
            throw new DeviceException(failed.reason());
        }
        return (Outcome.Ran) outcome;
    }

    private static void forEachLeaf(Object array, Consumer<Object> action) {
        if (array instanceof Object[] rows && holdsPrimitives(rows.getClass())) {
            for (Object row : rows) {
                forEachLeaf(row, action);
            }
        } else if (array != null && holdsPrimitives(array.getClass())) {
            action.accept(array);
        }
    }

    private static boolean holdsPrimitives(Class<?> type) {
        return type.isArray() && (type.componentType().isPrimitive() || holdsPrimitives(type.componentType()));
    }
}
