package io.merapi.internal.pool;

/** Follows a launch between its chunks. What a method throws ends the launch, as if an item had thrown it. */
public interface Watcher {
    /** Lets every launch run to its end. */
    Watcher NONE = new Watcher() {
        @Override
        public void checkpoint() {
        }

        @Override
        public void progress(long done, long total) {
        }
    };

    /** Is called by any worker before each of its chunks. */
    void checkpoint();

    /**
     * Is called by the launching thread between its chunks.
     *
     * @param done the items that have begun, a few of which may still be running
     */
    void progress(long done, long total);
}
