package io.merapi.internal.pool;

/** Is copied for each class of body, so that the JIT finds one receiver at the call and inlines it. */
final class InlinedLoop {
    private InlinedLoop() {
    }

    /** Runs a rectangle of the calling thread's item, row by row, until that is stopped. */
    static void run(Runnable body, int left, int right, int top, int bottom) {
        for (int y = top; y < bottom; y++) {
            for (int x = left; x < right; x++) {
                // Repeats the kernel's own lookup and its test, so that the id is forwarded from here in a register.
                if (CurrentItem.slotOwner() != Thread.currentThread()) {
                    throw new IllegalStateException("the id of " + Thread.currentThread() + " has changed");
                }
                Item item = CurrentItem.listed();
                item.moveTo(x, y);
                body.run();
                if (item.isStopped()) {
                    return;
                }
            }
        }
    }
}
