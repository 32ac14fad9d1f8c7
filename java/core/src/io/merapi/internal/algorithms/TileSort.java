package io.merapi.internal.algorithms;

import static io.merapi.internal.algorithms.SortPass.DIGITS;
import static io.merapi.internal.algorithms.TileOrder.ITEMS;
import static io.merapi.internal.algorithms.TileOrder.MAX_PER_ITEM;

import io.merapi.Atomics;
import io.merapi.WorkItem;

/** The kernels of a {@link SortPass} in which a group takes each block. Its item d looks after digit d. */
final class TileSort {
    /** Of each counter, so that equal digits do not queue for one. */
    private static final int COPIES = 16;

    private TileSort() {
    }

    static int tileSize(Column keys) {
        return perItem(keys) * ITEMS;
    }

    /** The most keys for which a group needs under 32 KiB. It is odd, which keeps items in different memory banks. */
    private static int perItem(Column keys) {
        return keys.isWide() ? 9 : 13;
    }

    record Count(SortPass pass, int tiles, Column keys) implements Runnable {
        @Override
        public void run() {
            WorkItem item = WorkItem.current();
            int[] counts = item.localInts(DIGITS * COPIES);
            int me = item.localId(0);
            int perItem = perItem(keys);
            Blocks blocks = pass.blocks();
            int[] digits = new int[MAX_PER_ITEM];
            for (int t = 0; t < tiles; t++) {
                int mine = blocks.first(item.groupId(0)) + t * perItem * ITEMS + me;
                for (int k = 0; k < perItem; k++) {
                    digits[k] = pass.digit(keys.sortKey(keys.get(blocks.clamp(mine + k * ITEMS))));
                }
                for (int k = 0; k < perItem; k++) {
                    if (k * ITEMS < blocks.size() - mine) {
                        Atomics.add(counts, (digits[k] & (DIGITS - 1)) * COPIES + (me & (COPIES - 1)), 1);
                    }
                }
            }
            item.barrier();
            int count = 0;
            for (int k = 0; k < COPIES; k++) {
                count += counts[me * COPIES + (me + k & (COPIES - 1))];
            }
            pass.table()[me * item.numGroups(0) + item.groupId(0)] = count;
        }
    }

    /** Sorts each tile in local memory first, so that neighbouring items write to neighbouring places. */
    record Move(SortPass pass, int tiles, Column keys, Column movedKeys) implements Runnable {
        @Override
        public void run() {
            WorkItem item = WorkItem.current();
            int me = item.localId(0);
            int perItem = perItem(keys);
            Column staged = Column.local(keys.isWide(), perItem * ITEMS);
            TileOrder order = new TileOrder(perItem, pass.table()[me * item.numGroups(0) + item.groupId(0)]);
            for (int t = 0; t < tiles; t++) {
                int first = pass.blocks().first(item.groupId(0)) + t * perItem * ITEMS;
                int remaining = pass.blocks().size() - first;
                stage(keys, first, staged);
                for (int k = 0; k < perItem; k++) {
                    int slot = me * perItem + k;
                    int digit = pass.digit(keys.sortKey(staged.get(slot)));
                    order.enter(k, slot < remaining ? digit : DIGITS - 1);
                }
                order.sort();
                unstage(staged, order, remaining, movedKeys);
                if (pass.values() != null) {
                    stage(new Column.OfInt(pass.values()), first, staged);
                    unstage(staged, order, remaining, new Column.OfInt(pass.movedValues()));
                }
            }
        }

        private void stage(Column from, int first, Column staged) {
            int me = WorkItem.current().localId(0);
            for (int k = 0; k < perItem(keys); k++) {
                staged.set(k * ITEMS + me, from.get(pass.blocks().clamp(first + k * ITEMS + me)));
            }
            WorkItem.current().barrier();
        }

        private void unstage(Column staged, TileOrder order, int remaining, Column to) {
            int me = WorkItem.current().localId(0);
            for (int k = 0; k < perItem(keys); k++) {
                int place = pass.blocks().clamp(order.place(k));
                long bits = staged.get(order.slot(k));
                if (k * ITEMS + me < remaining) {
                    to.set(place, bits);
                }
            }
            WorkItem.current().barrier();
        }
    }
}
