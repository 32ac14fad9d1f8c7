package io.merapi.internal.opencl;

import java.util.Locale;

/**
 * The properties that say how launches are cut.
 *
 * @param slices 0 if the runtime is to choose
 * @param memoryLimit in bytes
 */
public record TransferSettings(int slices, long memoryLimit) {
    private static final String SLICES = "merapi.slices";
    private static final String MEMORY_LIMIT = "merapi.memory.limit";
    private static final String UNITS = "kmg";
    private static final int BITS_PER_UNIT = 10;

    private static volatile TransferSettings first;

    /**
     * Returns the settings as they were when first read.
     *
     * @throws IllegalArgumentException if a property has a bad value
     */
    public static TransferSettings current() {
        if (first == null) {
            first = parse(System.getProperty(SLICES, ""), System.getProperty(MEMORY_LIMIT, ""));
        }
        return first;
    }

    static TransferSettings parse(String slices, String memoryLimit) {
        return new TransferSettings(parseSlices(slices), parseMemoryLimit(memoryLimit));
    }

    private static int parseSlices(String value) {
        String text = value.strip().toLowerCase(Locale.ROOT);
        if (text.isEmpty() || "auto".equals(text)) {
            return 0;
        }
        long count = parseOrZero(text);
        if (count < 1) {
            throw new IllegalArgumentException("-D" + SLICES + "=" + value + " must be auto or a number from 1");
        }
        return (int) Math.min(count, Integer.MAX_VALUE);
    }

    private static long parseMemoryLimit(String value) {
        String text = value.strip().toLowerCase(Locale.ROOT);
        if (text.isEmpty()) {
            return Long.MAX_VALUE;
        }
        int shift = BITS_PER_UNIT * (UNITS.indexOf(text.charAt(text.length() - 1)) + 1);
        long count = parseOrZero(shift == 0 ? text : text.substring(0, text.length() - 1));
        if (count < 1 || count > Long.MAX_VALUE >> shift) {
            throw new IllegalArgumentException("-D" + MEMORY_LIMIT + "=" + value
                    + " must be a positive number of bytes, such as 65536, 64k, 512m or 2g");
        }
        return count << shift;
    }

    private static long parseOrZero(String text) {
        try {
            return Long.parseLong(text);
        } catch (NumberFormatException notANumber) {
            return 0;
        }
    }
}
