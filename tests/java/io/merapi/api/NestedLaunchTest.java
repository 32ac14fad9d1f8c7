package io.merapi.api;

import static io.merapi.language.support.Launches.launch;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.merapi.Device;
import io.merapi.Execution;
import io.merapi.Kernel;
import io.merapi.Parallel;
import io.merapi.ParallelRunner;
import io.merapi.Range;
import io.merapi.Resident;
import io.merapi.language.support.Each;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** An item on a Java thread launches kernels on the device, with data that is kept there. */
@SuppressWarnings("try")
class NestedLaunchTest {
    private static final int WIDTH = 4;

    private final Device device = Device.best();
    private final ParallelRunner pool = Parallel.on(Device.threadPool());
    private final int[] grid = new int[WIDTH * WIDTH];

    @Test
    void eachInnerLaunchSeesWhatItsItemWrote() {
        int[] sums = new int[WIDTH];
        try (Resident kept = device.keep(grid)) {
            pool.forEach(WIDTH, row -> {
                Arrays.fill(grid, row * WIDTH, (row + 1) * WIDTH, row + 1);
                sums[row] = Parallel.sumInt(WIDTH, column -> grid[row * WIDTH + column]);
            });
        }
        assertArrayEquals(new int[] {4, 8, 12, 16}, sums);
    }

    @Test
    void anItemAndItsLaunchesLoseNoneOfEachOthersWrites() {
        Kernel increment = new Each(i -> grid[i]++);
        try (Resident kept = device.keep(grid)) {
            launch(increment, grid.length);
            pool.forEach(1, only -> {
                launch(increment, grid.length);
                grid[0] *= 10;
                increment.executeAsync(grid.length).join();
                grid[1] *= 10;
                Parallel.sort(grid);
                grid[grid.length - 1] += 100;
            });
            launch(increment, grid.length);
            assertEquals(0, launch(increment, grid.length).bytesUploaded());
        }
        assertArrayEquals(new int[] {5, 23, 132}, Arrays.copyOfRange(grid, grid.length - 3, grid.length));
    }

    @Test
    void norThoseOfAStageThatDependsOnOne() {
        Kernel increment = new Each(i -> grid[i]++);
        try (Resident kept = device.keep(grid)) {
            pool.forEach(1, only -> {
                CompletableFuture<Void> chained = new CompletableFuture<>();
                // The first launch waits, so that the stage runs on its thread.
                CompletableFuture<Execution> both = increment.executeAsync(device, Range.of(1), share -> chained.join())
                        .thenCompose(first -> increment.executeAsync(1));
                chained.complete(null);
                both.join();
                grid[0] *= 10;
            });
        }
        assertEquals(20, grid[0]);
    }

    @Test
    void theSameHoldsForADirectBuffer() {
        IntBuffer values = ByteBuffer.allocateDirect(Integer.BYTES).asIntBuffer();
        try (Resident kept = device.keep(values)) {
            pool.forEach(1, only -> {
                Parallel.forEach(1, i -> values.put(i, 7));
                values.put(0, values.get(0) * 10);
                Parallel.forEach(1, i -> values.put(i, values.get(i) + 1));
            });
        }
        assertEquals(71, values.get(0));
    }

    @Test
    void whatAnItemKeepsItselfStaysOnTheDevice() {
        long[] moved = new long[WIDTH];
        pool.forEach(WIDTH, row -> {
            int[] own = {row};
            try (Resident kept = device.keep(own)) {
                moved[row] = Parallel.forEach(1, i -> own[i] += 10).bytesUploaded();
            }
            grid[row] = own[0];
        });
        assertArrayEquals(new long[WIDTH], moved);
        assertArrayEquals(new int[] {10, 11, 12, 13}, Arrays.copyOf(grid, WIDTH));
    }
}
