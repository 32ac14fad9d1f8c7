package io.merapi.internal.algorithms;

import static io.merapi.internal.algorithms.SortPass.DIGITS;

import io.merapi.WorkItem;

/** The kernels of a {@link SortPass} in which one item walks each block. */
final class BlockSort {
    private BlockSort() {
    }

    record Count(SortPass pass, Column keys) implements Runnable {
        @Override
        public void run() {
            int block = WorkItem.current().globalId(0);
            int blockCount = WorkItem.current().globalSize(0);
            int first = pass.blocks().first(block);
            int end = first + pass.blocks().length(block);
            int[] counts = new int[DIGITS];
            for (int i = first; i < end; i++) {
                counts[pass.digit(keys.sortKey(keys.get(i)))]++;
            }
            for (int digit = 0; digit < DIGITS; digit++) {
                pass.table()[digit * blockCount + block] = counts[digit];
            }
        }
    }

    record Move(SortPass pass, Column keys, Column movedKeys) implements Runnable {
        @Override
        public void run() {
            int block = WorkItem.current().globalId(0);
            int blockCount = WorkItem.current().globalSize(0);
            int first = pass.blocks().first(block);
            int end = first + pass.blocks().length(block);
            int[] places = new int[DIGITS];
            for (int digit = 0; digit < DIGITS; digit++) {
                places[digit] = pass.table()[digit * blockCount + block];
            }
            for (int i = first; i < end; i++) {
                long key = keys.get(i);
                int place = places[pass.digit(keys.sortKey(key))]++;
                movedKeys.set(place, key);
                if (pass.values() != null) {
                    pass.movedValues()[place] = pass.values()[i];
                }
            }
        }
    }
}
