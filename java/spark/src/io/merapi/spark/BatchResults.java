package io.merapi.spark;

import java.util.Iterator;
import org.apache.spark.api.java.function.MapFunction;

/** A function's results for the batches of one partition, each computed when it is asked for. */
record BatchResults<R>(BatchReader batches, MapFunction<Batch, R> function) implements Iterator<R> {
    @Override
    public boolean hasNext() {
        return batches.hasNext();
    }

    @Override
    public R next() {
        Batch batch = batches.next();
        return Task.callOnDevice(() -> function.call(batch));
    }
}
