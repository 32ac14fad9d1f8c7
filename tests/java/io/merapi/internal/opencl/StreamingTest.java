package io.merapi.internal.opencl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.Execution;
import io.merapi.Kernel;
import io.merapi.Range;
import io.merapi.api.ChildJvm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Arrays that are each larger than all the device's memory. */
class StreamingTest {
    private static final int WIDTH = 701;
    private static final int HEIGHT = 503;

    @Test
    void aStencilStreamsAndAGatherIsRefusedByName(@TempDir Path folder) throws IOException, InterruptedException {
        List<String> lines = new ChildJvm(folder).option("-XX:-CheckJNICalls").option("-Dmerapi.fallback=allow")
                .option("-Dmerapi.memory.limit=1m").run(Program.class).succeeded().out().lines().toList();
        assertEquals("stencil: right, on the device", lines.get(0));
        assertTrue(lines.get(1).matches("gather: right, .*table takes 1410412 bytes, .* is 1048576 bytes.*"),
                lines.get(1));
    }

    static final class Program {
        private Program() {
        }

        public static void main(String[] arguments) {
            int[] table = new int[WIDTH * HEIGHT];
            Arrays.setAll(table, i -> i * 31 % table.length);
            Stencil stencil = new Stencil(table);
            Execution done = stencil.execute(Range.of(WIDTH, HEIGHT));
            int[] expected = new int[table.length];
            Arrays.setAll(expected, i -> stencil.sumAround(i % WIDTH, i / WIDTH));
            report("stencil", done, Arrays.equals(expected, stencil.sums));

            Gather gather = new Gather(table);
            done = gather.execute(table.length);
            Arrays.setAll(expected, i -> table[table[i]]);
            report("gather", done, Arrays.equals(expected, gather.found));
        }

        private static void report(String name, Execution done, boolean right) {
            System.out.println(name + (right ? ": right, " : ": wrong, ")
                    + done.fallbackReason().orElse("on the device"));
        }
    }

    private static final class Stencil extends Kernel {
        private final int[] cells;
        private final int[] sums = new int[WIDTH * HEIGHT];

        Stencil(int[] cells) {
            this.cells = cells;
        }

        int sumAround(int x, int y) {
            return cells[Math.max(y - 1, 0) * WIDTH + x] + cells[Math.min(y + 1, HEIGHT - 1) * WIDTH + x];
        }

        @Override
        public void run() {
            sums[getGlobalId(1) * WIDTH + getGlobalId(0)] = sumAround(getGlobalId(0), getGlobalId(1));
        }
    }

    private static final class Gather extends Kernel {
        private final int[] table;
        private final int[] found = new int[WIDTH * HEIGHT];

        Gather(int[] table) {
            this.table = table;
        }

        @Override
        public void run() {
            found[getGlobalId()] = table[table[getGlobalId()]];
        }
    }
}
