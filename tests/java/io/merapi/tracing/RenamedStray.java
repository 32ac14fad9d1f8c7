package io.merapi.tracing;

import io.merapi.Kernel;

/** {@link Workload} runs it under another name, and past the end of its array. */
final class RenamedStray extends Kernel {
    final int[] few = new int[1];

    @Override
    public void run() {
        few[getGlobalId()] = 1;
    }
}
