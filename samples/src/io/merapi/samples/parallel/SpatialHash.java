package io.merapi.samples.parallel;

import io.merapi.Atomics;
import io.merapi.Device;
import io.merapi.Parallel;
import java.util.stream.IntStream;

/**
 * Finds each cell's neighbours in a mesh that is refined along a circle. The table has two slots for each cell,
 * however fine the finest grid is. Argument: the levels of refinement.
 */
public final class SpatialHash {
    private static final int SIDES = 4;
    private static final int NONE = -1;

    private final int levels;
    // A cell is a square of side 2^scale with its corner at (x, y), in cells of the finest grid.
    private final int[] x;
    private final int[] y;
    private final int[] scale;
    /** A cell's number plus one, or 0 in a free slot. */
    private final int[] table;

    private SpatialHash(int levels) {
        this.levels = levels;
        IntStream.Builder mesh = IntStream.builder();
        refine(0, 0, levels, mesh);
        int[] cells = mesh.build().toArray();
        x = IntStream.range(0, cells.length / 3).map(i -> cells[3 * i]).toArray();
        y = IntStream.range(0, x.length).map(i -> cells[3 * i + 1]).toArray();
        scale = IntStream.range(0, x.length).map(i -> cells[3 * i + 2]).toArray();
        table = new int[2 * x.length];
    }

    public static void main(String[] arguments) {
        int levels = Console.argument(arguments, "the levels of refinement", 15, 1, 20);
        SpatialHash mesh = new SpatialHash(levels);
        int cells = mesh.x.length;
        int[] neighbours = new int[SIDES * cells];
        Parallel.forEach(cells, mesh::insert);
        Parallel.forEach(cells, SIDES, (cell, side) -> neighbours[side * cells + cell] = mesh.neighbour(cell, side));

        Console.print("Device", "%s", Device.best());
        Console.print("Mesh", "%,d cells in %,d slots; the finest grid has %,d", cells, 2 * cells, 1L << 2 * levels);
        Console.check(IntStream.range(0, neighbours.length).allMatch(i ->
                mesh.covers(neighbours[i], mesh.beyondX(i % cells, i / cells), mesh.beyondY(i % cells, i / cells))),
                "every neighbour touches its cell, and only the border has none");
    }

    private void refine(int left, int bottom, int cellScale, IntStream.Builder mesh) {
        double side = 1 << cellScale;
        double whole = 1 << levels;
        double offCircle = Math.hypot(left + (side - whole) / 2, bottom + (side - whole) / 2) - 0.35 * whole;
        if (cellScale == 0 || Math.abs(offCircle) > 2 * side) {
            mesh.add(left).add(bottom).add(cellScale);
            return;
        }
        int half = 1 << cellScale - 1;
        for (int quarter = 0; quarter < 4; quarter++) {
            refine(left + quarter % 2 * half, bottom + quarter / 2 * half, cellScale - 1, mesh);
        }
    }

    private void insert(int cell) {
        int slot = firstSlot(x[cell], y[cell]);
        while (Atomics.compareAndExchange(table, slot, 0, cell + 1) != 0) {
            slot = (slot + 1) % table.length;
        }
    }

    /** The side is 0 to 3 for left, right, below and above. Of two smaller neighbours it gives the first. */
    private int neighbour(int cell, int side) {
        int atX = beyondX(cell, side);
        int atY = beyondY(cell, side);
        // Neighbours in this mesh differ by one level at most, so three corners are possible.
        for (int guess = Math.max(scale[cell] - 1, 0); guess <= scale[cell] + 1; guess++) {
            for (int slot = firstSlot(atX >> guess << guess, atY >> guess << guess); table[slot] != 0;
                    slot = (slot + 1) % table.length) {
                if (covers(table[slot] - 1, atX, atY)) {
                    return table[slot] - 1;
                }
            }
        }
        return NONE;
    }

    private int firstSlot(int cornerX, int cornerY) {
        long mixed = ((long) cornerX << 32 | cornerY) * 0x9E3779B97F4A7C15L;
        return (int) ((mixed ^ mixed >>> 29) * 0xBF58476D1CE4E5B9L >>> 33) % table.length;
    }

    private int beyondX(int cell, int side) {
        return x[cell] + (side == 0 ? -1 : side == 1 ? 1 << scale[cell] : 0);
    }

    private int beyondY(int cell, int side) {
        return y[cell] + (side == 2 ? -1 : side == 3 ? 1 << scale[cell] : 0);
    }

    /** NONE covers all that is outside the mesh. */
    private boolean covers(int cell, int atX, int atY) {
        return cell == NONE ? (atX | atY) >> levels != 0 : (atX ^ x[cell] | atY ^ y[cell]) >> scale[cell] == 0;
    }
}
