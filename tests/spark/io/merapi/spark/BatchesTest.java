package io.merapi.spark;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.Device;
import io.merapi.Kernel;
import io.merapi.Parallel;
import io.merapi.internal.ThreadDevice;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.SparkException;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** The API in one JVM, where Spark assigns no GPUs. Fallback is forbidden. */
class BatchesTest {
    private static SparkSession spark;

    @BeforeAll
    static void start() {
        spark = SparkSession.builder().config(TestHost.settings("local[2]").set("spark.jars", "")).getOrCreate();
    }

    @AfterAll
    static void stop() {
        spark.stop();
    }

    private static Dataset<Row> rows(int count, String... columns) {
        return spark.range(0, count, 1, 2).selectExpr(columns);
    }

    private static <T> JavaRDD<T> rdd(List<T> elements) {
        return new JavaSparkContext(spark.sparkContext()).parallelize(elements, 1);
    }

    private static Kernel doubling(float[] values) {
        return new Kernel() {
            @Override
            public void run() {
                values[getGlobalId()] *= 2;
            }
        };
    }

    private static void assertRefused(String message, Executable call) {
        String actual = assertThrows(IllegalArgumentException.class, call).getMessage();
        assertTrue(actual.contains(message), actual);
    }

    private static void assertTaskRefuses(String message, Executable job) {
        Throwable cause = assertThrows(SparkException.class, job).getCause();
        assertTrue(assertInstanceOf(IllegalArgumentException.class, cause).getMessage().contains(message),
                cause.getMessage());
    }

    @Test
    void everyNumericTypeGoesInAndComesOutAndOtherColumnsPassThrough() {
        Dataset<Row> data = rows(21, "tinyint(id - 9) b", "smallint(id * -999) s", "int(id * 99999) i",
                "id * 9999999999 l", "float(id / 3) f", "1 / double(id + 1) d", "nullif(string(id), '4') AS text",
                "array(id) AS text", "date'2024-02-29' day", "named_struct('a', 1.5) nested");
        Dataset<Row> actual = MerapiSpark.columns(data, "d", "f", "l", "i", "s", "b").withBatchSize(4)
                .append("b2 TINYINT, s2 SMALLINT, i2 INT, l2 BIGINT, f2 FLOAT, d2 DOUBLE", batch -> {
                    byte[] b = batch.bytes("b"), b2 = batch.bytes("b2");
                    short[] s = batch.shorts("s"), s2 = batch.shorts("s2");
                    int[] i = batch.ints("i"), i2 = batch.ints("i2");
                    long[] l = batch.longs("l"), l2 = batch.longs("l2");
                    float[] f = batch.floats("f"), f2 = batch.floats("f2");
                    double[] d = batch.doubles("d"), d2 = batch.doubles("d2");
                    Parallel.forEach(batch.size(), row -> {
                        b2[row] = (byte) -b[row];
                        s2[row] = (short) -s[row];
                        i2[row] = -i[row];
                        l2[row] = -l[row];
                        f2[row] = f[row] + f[row];
                        d2[row] += d[row] * d[row];
                        d[row] = 0;
                    });
                });
        Dataset<Row> expected = data.selectExpr("*", "-b b2", "-s s2", "-i i2", "-l l2", "f + f f2", "d * d d2");
        assertEquals(expected.collectAsList(), actual.collectAsList());
        assertEquals(expected.schema().simpleString(), actual.schema().simpleString());
    }

    @Test
    void aBatchBecomesOneValue() {
        Columns columns = MerapiSpark.columns(rows(20, "'x' unused", "id AS `a.b`"), "A.B").withBatchSize(5);
        assertEquals(List.of(10L, 35L, 60L, 85L), columns.map(batch -> {
            long[] values = batch.longs("A.B");
            return Parallel.sumLong(batch.size(), i -> values[i]);
        }, Encoders.LONG()).collectAsList());
    }

    @Test
    void batchesAreFullButForAPartitionsLastAndNeverEmpty() {
        Dataset<Long> firstHalf = spark.range(0, 140_000, 1, 2).where("id < 70000");
        assertEquals(List.of(65_536, 4_464),
                MerapiSpark.columns(firstHalf, "id").map(Batch::size, Encoders.INT()).collectAsList());
    }

    @Test
    void aKernelRunsOnACopyOfEachArrayOnTheBestDevice() {
        JavaRDD<float[]> cached = rdd(List.of(new float[] {1, 2}, new float[0], new float[] {3})).cache();
        String best = Device.best().name();
        JavaRDD<float[]> doubled = MerapiSpark.map(cached, values -> {
            assertEquals(best, doubling(values).execute(values.length).device().name());
            return values;
        });
        doubled.count();
        assertArrayEquals(new float[][] {{2, 4}, {}, {6}}, doubled.collect().toArray());
        assertEquals("Faulty GPU 1", best);
    }

    @Test
    void severalGpusOfOneTaskAreAGroup() {
        assertEquals(Device.all().get(2), Task.deviceAt("1"));
        assertEquals(Device.group(Device.all().subList(1, 3)), Task.deviceAt("0", "1"));
    }

    @Test
    void aThreadHasItsDeviceOnlyDuringTheCall() throws Exception {
        assertEquals(Device.sequential(), ThreadDevice.callOn(Device.sequential(), () -> {
            assertThrows(IOException.class, () -> ThreadDevice.callOn(Device.threadPool(), () -> {
                throw new IOException();
            }));
            return Device.best();
        }));
        assertFalse(Device.best().equals(Device.sequential()));
    }

    @Test
    void whatAnItemThrowsFailsTheJob() {
        JavaRDD<Object> quotients = MerapiSpark.map(rdd(List.of(new int[] {1, 0})),
                values -> Parallel.forEach(values.length, i -> values[i] = 1 / values[i]));
        assertInstanceOf(ArithmeticException.class, assertThrows(SparkException.class, quotients::count).getCause());
    }

    @Test
    void wrongColumnsAreRefusedBeforeAnyJob() {
        Dataset<Row> data = rows(1, "id", "'a' text", "1.5 exact", "array(1d) list", "1 twice", "2 TWICE");
        assertRefused("no column \"di\", only [id, text,", () -> MerapiSpark.columns(data, "di"));
        assertRefused("\"text\" is STRING, but a batch holds only TINYINT,", () -> MerapiSpark.columns(data, "text"));
        assertRefused("\"exact\" is DECIMAL(2,1)", () -> MerapiSpark.columns(data, "exact"));
        assertRefused("\"list\" is ARRAY<DOUBLE>", () -> MerapiSpark.columns(data, "list"));
        assertRefused("has 2 columns \"twice\"", () -> MerapiSpark.columns(data, "twice"));
        Columns id = MerapiSpark.columns(data, "id");
        assertRefused("at least one row, not 0", () -> id.withBatchSize(0));
        assertRefused("a column \"Text\" already", () -> id.append("Text INT", Batch::size));
        assertRefused("a column \"x\" already", () -> id.append("x INT, x INT", Batch::size));
        assertRefused("\"x\" is BOOLEAN", () -> id.append("x BOOLEAN", Batch::size));
        assertRefused("\"x\" is no list of new columns", () -> id.append("x", Batch::size));
        assertRefused("\"\" is no list of new columns", () -> id.append("", Batch::size));
    }

    @Test
    void aNullOrAWrongArrayFailsItsTaskWithThePlace() {
        Columns holed = MerapiSpark.columns(rows(20, "nullif(id, 17) x"), "x").withBatchSize(3);
        assertTaskRefuses("column \"x\" is null in row 7 of partition 1",
                holed.append("y INT", Batch::size)::collectAsList);
        assertTaskRefuses("column \"x\" is BIGINT, not DOUBLE; call longs instead of doubles",
                holed.append("y INT", batch -> batch.doubles("x"))::collectAsList);
        assertTaskRefuses("no column \"z\", only [x, y]",
                holed.append("y INT", batch -> batch.ints("z"))::collectAsList);
        assertTaskRefuses("element 1 of partition 0 is null",
                MerapiSpark.map(rdd(Arrays.asList(new int[1], null)), values -> 0)::count);
        assertTaskRefuses("element 0 of partition 0 is a java.lang.Double, not a primitive array",
                MerapiSpark.map(rdd(List.of(1.0)), value -> 0)::count);
        assertTaskRefuses("is a int[][], not a primitive array",
                MerapiSpark.map(rdd(List.<int[][]>of(new int[1][1])), value -> 0)::count);
    }
}
