package io.merapi.group;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.merapi.Device;
import io.merapi.Execution;
import io.merapi.Kernel;
import io.merapi.Range;
import java.util.stream.IntStream;

/** Updates an array in place, so that an item that runs twice or never shows. */
final class Mix extends Kernel {
    final int[] values;
    final int[] input;
    int rounds = 1;
    private final int[] expected;
    private final int size;

    Mix(int size) {
        this.size = size;
        values = IntStream.range(0, size + 1).toArray();
        input = IntStream.range(0, size).map(i -> i * 7919).toArray();
        expected = values.clone();
    }

    private static int mix(int value, int input, int rounds) {
        int mixed = value;
        for (int round = 0; round < rounds; round++) {
            mixed = (mixed ^ mixed >>> 13) * 31 + input + 1;
        }
        return mixed;
    }

    @Override
    public void run() {
        int i = getGlobalId();
        values[i] = mix(values[i], input[i], rounds);
    }

    Range range() {
        return Range.of(size);
    }

    /** Launches it, and checks that each item has run once. */
    Execution checkedOn(Device device) {
        Execution done = execute(device, range());
        checkOneMoreLaunch();
        return done;
    }

    void checkOneMoreLaunch() {
        for (int i = 0; i < size; i++) {
            expected[i] = mix(expected[i], input[i], rounds);
        }
        assertArrayEquals(expected, values);
    }

    /** After a launch that ended early: returns how many items ran, none of them twice. */
    int checkPartOfALaunch() {
        int ran = 0;
        for (int i = 0; i < size; i++) {
            if (values[i] != expected[i]) {
                expected[i] = mix(expected[i], input[i], rounds);
                ran++;
            }
        }
        assertArrayEquals(expected, values);
        return ran;
    }
}
