package io.merapi.samples.spark;

import io.merapi.spark.MerapiSpark;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.fs.FileUtil;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.NumericType;

/** Prices the put options of a Parquet file, checks the prices against plain Spark's, and times both. */
public final class OptionPrices {
    private static final String USAGE = """
            usage: OptionPrices [FILE | COUNT] [OUTPUT]
              FILE    Parquet, with the numeric columns spot, strike, years, rate and volatility
              COUNT   makes a temporary file of that many random options, on this host; 1000000 by default
              OUTPUT  a new Parquet folder for the options with their prices""";
    private static final int TIMED_RUNS = 3;
    /** Of a price, as a share of the strike. A device's exp, log and pow differ from Java's in the last bits. */
    private static final double TOLERANCE = 1e-10;

    private OptionPrices() {
    }

    public static void main(String[] arguments) throws IOException {
        if (arguments.length > 2 || Arrays.stream(arguments).anyMatch(argument -> argument.startsWith("-"))) {
            System.err.println(USAGE);
            System.exit(2);
        }
        SparkConf settings = new SparkConf().setIfMissing("spark.master", "local[*]").setAppName("OptionPrices");
        Path scratch = Files.createTempDirectory("options");
        try (SparkSession spark = SparkSession.builder().config(settings).getOrCreate()) {
            String file = arguments.length > 0 ? arguments[0] : "1000000";
            if (file.matches("[0-9]{1,15}")) {
                long count = Long.parseLong(file);
                file = scratch.resolve("options.parquet").toUri().toString();
                random(spark, count).write().parquet(file);
            }
            Dataset<Row> options = read(spark, file);
            if (arguments.length > 1) {
                Pricing.AMERICAN.withMerapi(Pricing.EUROPEAN.withMerapi(options, "european"), "american")
                        .write().parquet(arguments[1]);
            }
            report(options, TIMED_RUNS, System.out);
        } finally {
            FileUtil.fullyDelete(scratch.toFile());
        }
    }

    public static Dataset<Row> random(SparkSession spark, long count) {
        return spark.range(count).selectExpr("id", "50 + 100 * rand(1) AS spot", "50 + 100 * rand(2) AS strike",
                "0.1 + 2 * rand(3) AS years", "0.08 * rand(4) AS rate", "0.1 + 0.5 * rand(5) AS volatility");
    }

    /** Widens whole numbers, floats and decimals. Any other type is left for the adapter to refuse. */
    public static Dataset<Row> read(SparkSession spark, String file) {
        Dataset<Row> options = spark.read().parquet(file);
        for (String name : Pricing.COLUMNS) {
            if (options.select(name).schema().fields()[0].dataType() instanceof NumericType) {
                options = options.withColumn(name, options.col(name).cast("double"));
            }
        }
        return options;
    }

    /** The check warms up both ways. They then take turns, and each time is the median of its runs. */
    public static void report(Dataset<Row> options, int runs, PrintStream out) {
        List<String> devices = MerapiSpark.columns(options, Pricing.COLUMNS)
                .map(batch -> MerapiSpark.device().toString(), Encoders.STRING()).collectAsList();
        out.println(options.count() + " options on " + devices.stream().distinct().sorted().toList());
        for (Pricing pricing : Pricing.values()) {
            check(pricing, options);
            double[] plain = new double[runs];
            double[] merapi = new double[runs];
            for (int run = 0; run < runs; run++) {
                plain[run] = secondsToSum(pricing.withPlainSpark(options, "put_price"));
                merapi[run] = secondsToSum(pricing.withMerapi(options, "put_price"));
            }
            out.printf(Locale.ROOT, "%s: the prices agree; plain Spark %.2f s, Merapi %.2f s, ratio %.2f%n", pricing,
                    median(plain), median(merapi), median(merapi) / median(plain));
        }
    }

    private static void check(Pricing pricing, Dataset<Row> options) {
        List<Row> wrong = pricing.withPlainSpark(pricing.withMerapi(options, "put_price"), "plain_price")
                .where("put_price != plain_price AND abs(put_price - plain_price) > " + TOLERANCE + " * strike")
                .takeAsList(1);
        if (!wrong.isEmpty()) {
            throw new IllegalStateException(pricing + ": the prices differ in " + wrong.get(0));
        }
    }

    private static double secondsToSum(Dataset<Row> priced) {
        long start = System.nanoTime();
        priced.selectExpr("sum(put_price)").collectAsList();
        return (System.nanoTime() - start) / 1e9;
    }

    private static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }
}
