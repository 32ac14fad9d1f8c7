package io.merapi.spark;

import static java.util.Objects.requireNonNull;

import io.merapi.Device;
import io.merapi.DeviceException;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.sql.Dataset;

/**
 * Applies lambdas and kernels to a Dataset's numeric columns or an RDD's primitive arrays.
 *
 * <pre>{@code
 * Dataset<Row> withLength = MerapiSpark.columns(points, "x", "y").append("length DOUBLE", batch -> {
 *     double[] x = batch.doubles("x"), y = batch.doubles("y"), length = batch.doubles("length");
 *     Parallel.forEach(batch.size(), i -> length[i] = Math.sqrt(x[i] * x[i] + y[i] * y[i]));
 * });
 * }</pre>
 *
 * <p>Such a function is ordinary Java, which a task calls once for each batch. While it runs, {@link Device#best()}
 * on the task's thread is {@link #device()}, so every launch that names no device goes there. Spark serializes the
 * function, but not the lambdas and kernels that it makes. It may be called again for the same data if a task fails.
 */
public final class MerapiSpark {
    private MerapiSpark() {
    }

    /**
     * Chooses the columns that each batch has as arrays. A name is that of a top-level column, without quoting, and its
     * case matters only under {@code spark.sql.caseSensitive}.
     *
     * @throws IllegalArgumentException if a name matches no column or several, or if a column's type is not
     *     {@code TINYINT}, {@code SMALLINT}, {@code INT}, {@code BIGINT}, {@code FLOAT} or {@code DOUBLE}
     */
    public static Columns columns(Dataset<?> data, String... names) {
        return new Columns(requireNonNull(data, "data").toDF(), List.of(names));
    }

    /**
     * Calls the function for each primitive array of an RDD. It gets a copy, which it may change and return without
     * harm to a cached RDD. An element that is null or no primitive array fails its task with an
     * {@link IllegalArgumentException}.
     */
    public static <A, R> JavaRDD<R> map(JavaRDD<A> arrays, Function<A, R> function) {
        requireNonNull(function, "function");
        return requireNonNull(arrays, "arrays").mapPartitions(partition -> new ArrayResults<>(partition, function));
    }

    /**
     * Returns the device of the task that runs on this thread, for use in any of Spark's operations. That is the GPU
     * that Spark's resource scheduler gave the task, or a {@linkplain Device#group group} of several. If it gave none,
     * if OpenCL shows no GPU, or outside a task, it is {@link Device#best()}: the thread pool without OpenCL.
     *
     * @throws DeviceException if there are GPUs but the task's address names none of them
     */
    public static Device device() {
        return Task.device();
    }
}
