package io.merapi.internal.pool;

/** The innermost loop of a launch. */
interface Loop {
    /** Runs the body for a rectangle of items, row by row, as the calling thread's listed item. It may stop early. */
    void run(Runnable body, int left, int right, int top, int bottom);
}
