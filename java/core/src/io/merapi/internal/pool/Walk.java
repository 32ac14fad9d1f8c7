package io.merapi.internal.pool;

/**
 * Takes one thread's {@link Item} through its chunks. Neighbouring groups are swept together in long rows, until an
 * item turns out to need its group; from then on each group is finished before the next.
 */
final class Walk {
    private final Launch launch;
    private final Grid grid;
    private final Item item;
    private final Runnable body;
    private final BodyClass bodyClass;
    private boolean sweeps;

    /** In order, groups are swept together only if that runs their items in the same order. */
    Walk(Launch launch, Grid grid, Item item, Runnable body, boolean inOrder) {
        this.launch = launch;
        this.grid = grid;
        this.item = item;
        this.body = body;
        bodyClass = BodyClass.of(body);
        sweeps = !inOrder || grid.groupVolume() == grid.x().groupSize();
    }

    BodyClass bodyClass() {
        return bodyClass;
    }

    boolean hasWaited() {
        return item.hasWaited();
    }

    void run(Chunks.Chunk chunk) {
        try {
            long number = chunk.first() / grid.groupVolume();
            if (chunk.group() == null) {
                runGroups(number, number + chunk.count() / grid.groupVolume());
            } else {
                int from = (int) (chunk.first() % grid.groupVolume());
                item.beginSlice(chunk.group(), from, from + (int) chunk.count());
                finishSlice(number, from);
            }
        } catch (Throwable thrown) {
            // First, so that what ends the group's other items is not taken for the cause.
            launch.fail(thrown);
            item.abandonSlice(chunk.group());
        }
    }

    private void runGroups(long first, long end) throws Throwable {
        long number = first;
        while (number < end && !launch.hasFailed()) {
            item.beginSlice(null, 0, grid.groupVolume());
            if (sweeps) {
                number += sweep(number, end - number);
            } else {
                finishSlice(number++, 0);
            }
        }
    }

    /** Runs as many of the groups as form a box, and returns how many that is. */
    private long sweep(long first, long count) throws Throwable {
        Axis x = grid.x();
        Axis y = grid.y();
        int left = grid.left(first);
        int top = grid.top(first);
        int front = grid.front(first);
        int columns = (int) Math.min(count, x.groups() - x.groupOf(left));
        int rows = columns < x.groups() ? 1 : (int) Math.min(count / columns, y.groups() - y.groupOf(top));
        long end = first + (long) columns * rows;
        for (int z = front; z < front + grid.z().groupSize() && sweeps; z++) {
            runRectangle(left, left + columns * x.groupSize(), top, top + rows * y.groupSize(), z);
            sweeps = !item.isStopped();
        }
        if (!sweeps) {
            finishSweep(first, end);
        }
        return end - first;
    }

    /** Runs what is left of each group of a sweep that has stopped. No item before the last has touched a group. */
    private void finishSweep(long first, long end) throws Throwable {
        int x = item.globalId(0);
        int y = item.globalId(1);
        int layers = item.localId(2);
        long stoppedIn = item.groupNumber();
        finishSlice(stoppedIn, item.index() + 1);
        int width = grid.x().groupSize();
        int height = grid.y().groupSize();
        for (long number = first; number < end && !launch.hasFailed(); number++) {
            int row = y - grid.top(number);
            int inRow = row < 0 || row >= height ? 0 : clamp(x - grid.left(number), width);
            int done = (layers * height + clamp(row, height)) * width + inRow;
            if (number != stoppedIn) {
                item.beginSlice(null, 0, grid.groupVolume());
                finishSlice(number, done);
            }
        }
    }

    private void finishSlice(long number, int from) throws Throwable {
        int width = grid.x().groupSize();
        int height = grid.y().groupSize();
        int left = grid.left(number);
        int top = grid.top(number);
        int front = grid.front(number);
        for (int index = from; index < item.sliceEnd(); index = item.index() + 1) {
            int column = index % width;
            int row = index / width % height;
            int remaining = item.sliceEnd() - index;
            int rows = column > 0 ? 1 : Math.max(1, Math.min(remaining / width, height - row));
            runRectangle(left + column, left + Math.min(width, column + remaining), top + row, top + row + rows,
                    front + index / width / height);
        }
        item.endSlice();
    }

    private void runRectangle(int left, int right, int top, int bottom, int z) throws Throwable {
        item.beginLayer(z);
        if (CurrentItem.isListed()) {
            bodyClass.runLoop(body, left, right, top, bottom);
            return;
        }
        for (int y = top; y < bottom && !item.isStopped(); y++) {
            for (int x = left; x < right && !item.isStopped(); x++) {
                item.moveTo(x, y);
                body.run();
            }
        }
    }

    private static int clamp(int value, int limit) {
        return Math.max(0, Math.min(value, limit));
    }
}
