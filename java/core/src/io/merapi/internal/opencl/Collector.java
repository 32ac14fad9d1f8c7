package io.merapi.internal.opencl;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;

/**
 * What the native library must know about the garbage collector in order to move arrays.
 *
 * <p>The management classes take tens of milliseconds to load, so only launches with large arrays ask them. A
 * runtime without them, or an unknown collector, gets the answers that are always safe.
 */
final class Collector {
    /** The ways to move an array, in the order of the library's TransferWay. */
    static final List<String> WAYS = List.of("staged", "in-place", "shared");

    private static final int WAY_NOT_FORCED = -1;
    private static final int WAY_MISSPELT = -2;
    private static final long EPOCH_UNKNOWN = 0;
    private static final boolean OBSERVABLE = ModuleLayer.boot().findModule("jdk.management").isPresent();

    private Collector() {
    }

    /** Returns how many bytes have moved by the way with that index in {@link #WAYS}. */
    static native long bytesMoved(int way);

    /** Returns the index in {@link #WAYS} that the user has asked for, or a negative number. */
    static int forcedWay() {
        String name = System.getProperty("merapi.transfer", "auto");
        if (WAYS.contains(name)) {
            return WAYS.indexOf(name);
        }
        return "auto".equals(name) ? WAY_NOT_FORCED : WAY_MISSPELT;
    }

    /** Returns the number of slices that the user has asked for, or 0. */
    static int forcedSlices() {
        return TransferSettings.current().slices();
    }

    /** Returns whether the user wants a device that uses host memory treated like one with its own. */
    static boolean forcesCopies() {
        int way = forcedWay();
        return way >= 0 && way != WAYS.indexOf("shared");
    }

    /** Returns a number that rises with each collection that could move an array of this size, or 0. */
    static long epoch(long bytes) {
        return OBSERVABLE ? Beans.epoch(bytes) : EPOCH_UNKNOWN;
    }

    /** Returns whether collections go on while an array is pinned. */
    static boolean toleratesLongPins() {
        return OBSERVABLE && Beans.PINS_BY_REGION;
    }

    /** Loaded on first use. */
    private static final class Beans {
        private static final int FIRST_JDK_WITH_G1_PINNING = 22;
        private static final List<GarbageCollectorMXBean> ALL = ManagementFactory.getGarbageCollectorMXBeans();
        private static final GarbageCollectorMXBean G1_FULL = find("G1 Old Generation");

        /** G1, Parallel and Serial move objects only in pauses, which are counted before Java goes on. */
        private static final boolean MOVES_ONLY_IN_PAUSES =
                G1_FULL != null || find("PS MarkSweep") != null || find("MarkSweepCompact") != null;

        private static final boolean PINS_BY_REGION = find("Shenandoah Cycles") != null
                || G1_FULL != null && Runtime.version().feature() >= FIRST_JDK_WITH_G1_PINNING;

        /** G1 moves an array of half a region or more only in a full collection. */
        private static final long HUMONGOUS_BYTES = G1_FULL == null ? Long.MAX_VALUE : g1RegionBytes() / 2;

        static long epoch(long bytes) {
            if (!MOVES_ONLY_IN_PAUSES) {
                return EPOCH_UNKNOWN;
            }
            if (bytes >= HUMONGOUS_BYTES) {
                return 1 + G1_FULL.getCollectionCount();
            }
            long epoch = 1;
            for (GarbageCollectorMXBean collector : ALL) {
                epoch += collector.getCollectionCount();
            }
            return epoch;
        }

        private static GarbageCollectorMXBean find(String name) {
            for (GarbageCollectorMXBean collector : ALL) {
                if (collector.getName().equals(name)) {
                    return collector;
                }
            }
            return null;
        }

        private static long g1RegionBytes() {
            HotSpotDiagnosticMXBean vm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
            return Long.parseLong(vm.getVMOption("G1HeapRegionSize").getValue());
        }
    }
}
