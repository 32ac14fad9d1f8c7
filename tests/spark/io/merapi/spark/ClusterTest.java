package io.merapi.spark;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.samples.spark.OptionPrices;
import io.merapi.samples.spark.Pricing;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.VoidFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.CollectionAccumulator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Two executor processes, each with two GPUs and two tasks at a time. Fallback and the disk cache are off. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterTest {
    private static final int SLOTS = 4;
    private static final int PARTITIONS = 8;
    private static final int BATCHES_EACH = 4;
    private static final int BATCH_SIZE = 1_000;
    /** The last batch of each partition is short. */
    private static final int ROWS = PARTITIONS * (BATCHES_EACH * BATCH_SIZE - 123);

    private static SparkSession spark;
    private static Dataset<Row> points;
    private static List<Row> plainAnswer;

    @BeforeAll
    static void start() {
        SparkConf settings = TestHost.settings("local-cluster[2,2,1024]")
                .set("spark.worker.resource.gpu.discoveryScript", TestHost.DIST.resolve("merapi-gpus").toString())
                .set("spark.worker.resource.gpu.amount", "2")
                .set("spark.executor.resource.gpu.amount", "2")
                .set("spark.task.resource.gpu.amount", "1")
                .set("spark.executorEnv.TEST_DRIVER", TestHost.DRIVER)
                .set("spark.executor.extraJavaOptions",
                        "-Dmerapi.fallback=never -Dmerapi.cache=off -XX:+UseSerialGC -XX:TieredStopAtLevel=1");
        settings.set("spark.jars", settings.get("spark.jars") + "," + TestHost.WORK.resolve("tests.jar"));
        spark = SparkSession.builder().config(settings).getOrCreate();
        points = spark.range(0, ROWS, 1, PARTITIONS).selectExpr("id", "id / 7 AS x", "1e4 - id / 3 AS y");
        plainAnswer = points.selectExpr("*", "sqrt(x * x + y * y)").collectAsList();
    }

    @AfterAll
    static void stop() {
        spark.stop();
    }

    /** Runs the job, checks every row against plain Spark's and every launch's device, and returns the launches. */
    private static List<Witness> lengths(VoidFunction<Batch> beforeLaunch) {
        CollectionAccumulator<Witness> launches = spark.sparkContext().collectionAccumulator();
        assertIterableEquals(plainAnswer, MerapiSpark.columns(points, "x", "y").withBatchSize(BATCH_SIZE)
                .append("length DOUBLE", batch -> {
                    beforeLaunch.call(batch);
                    launches.add(Witness.ofLengths(batch.doubles("x"), batch.doubles("y"), batch.doubles("length")));
                }).collectAsList());
        assertEquals(PARTITIONS * BATCHES_EACH, launches.value().size());
        launches.value().forEach(launch -> assertTrue(launch.ranOnItsGpu(), launch::toString));
        return launches.value();
    }

    @Test
    @Order(1)
    void eachTaskUsesItsGpuAndEachGpuBuildsTheProgramOnce() throws IOException {
        Board board = Board.create();
        // So every slot gets work, and an executor's first launches come at the same time.
        List<Witness> launches = new ArrayList<>(lengths(batch -> {
            board.post("ready " + TaskContext.getPartitionId());
            board.await(SLOTS, "ready ");
        }));
        Map<Long, Set<String>> gpusByExecutor =
                launches.stream().collect(groupingBy(Witness::pid, mapping(Witness::address, toSet())));
        assertEquals(List.of(Set.of("0", "1"), Set.of("0", "1")), List.copyOf(gpusByExecutor.values()));
        assertFalse(gpusByExecutor.containsKey(ProcessHandle.current().pid()));

        List<double[]> arrays = Stream.generate(() -> new double[BATCH_SIZE]).limit(PARTITIONS).toList();
        List<Witness> later = new ArrayList<>(lengths(Batch::size));
        later.addAll(MerapiSpark.map(new JavaSparkContext(spark.sparkContext()).parallelize(arrays, PARTITIONS),
                x -> Witness.ofLengths(x, x.clone(), x.clone())).collect());
        later.forEach(launch -> assertTrue(launch.ranOnItsGpu() && launch.builds() == 2, launch::toString));
    }

    @Test
    @Order(2)
    void everyProcessListensOnlyOnLoopback() throws IOException {
        List<ProcessHandle> processes = new ArrayList<>(ProcessHandle.current().children().toList());
        processes.add(ProcessHandle.current());
        assertEquals(3, processes.size());
        for (ProcessHandle process : processes) {
            List<InetAddress> addresses = Listeners.of(process.pid());
            assertTrue(!addresses.isEmpty() && addresses.stream().allMatch(InetAddress::isLoopbackAddress),
                    process + " listens on " + addresses);
        }
        assertTrue(spark.sparkContext().uiWebUrl().isEmpty());
    }

    @Test
    @Order(3)
    void theSamplePricesAParquetFile() {
        String file = TestHost.WORK.resolve("options.parquet").toString();
        spark.range(0, 1, 1, 1).selectExpr("-1L id", "50 spot", "50.00 strike", "5d / 12 years", "0.1d rate",
                "0.4d volatility").write().parquet(file);
        Dataset<Row> options = OptionPrices.read(spark, file);
        Row prices = Pricing.AMERICAN.withMerapi(Pricing.EUROPEAN.withMerapi(options, "e"), "a").first();
        // The textbooks' five-month put at the money.
        assertEquals(4.076, prices.<Double>getAs("e"), 0.001);
        assertEquals(4.284, prices.<Double>getAs("a"), 0.006);

        OptionPrices.random(spark, 5_000).write().parquet(file + "2");
        OptionPrices.report(OptionPrices.read(spark, file + "2"), 1, System.out);
    }

    @Test
    @Order(4)
    void anExecutorKilledInMidJobChangesNoRow() throws Exception {
        Board board = Board.create();
        // The first tasks stop at their last batch, when the others have been launched but none has been delivered.
        CompletableFuture<List<Witness>> job = CompletableFuture.supplyAsync(() -> lengths(batch -> {
            if (batch.size() < BATCH_SIZE) {
                board.post("waiting " + ProcessHandle.current().pid());
                board.await(1, "killed");
            }
        }));
        long victim = Long.parseLong(board.await(2, "waiting ").get(0));
        ProcessHandle executor = ProcessHandle.current().children().filter(child -> child.pid() == victim).findFirst()
                .orElseThrow();
        assertTrue(executor.destroyForcibly());
        executor.onExit().get();
        assertFalse(job.isDone());
        board.post("killed");

        List<Witness> launches = job.get();
        assertTrue(launches.stream().noneMatch(launch -> launch.pid() == victim));
        assertTrue(launches.stream().anyMatch(launch -> launch.attempt() > 0), "no task was run again");
    }
}
