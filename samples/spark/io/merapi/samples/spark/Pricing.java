package io.merapi.samples.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;

import io.merapi.Parallel;
import io.merapi.spark.MerapiSpark;
import java.util.Arrays;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF5;
import org.apache.spark.sql.types.DataTypes;

/** A kind of put option, and two ways to add its price to a Dataset. */
public enum Pricing {
    EUROPEAN {
        @Override
        double price(double spot, double strike, double years, double rate, double volatility) {
            return Put.european(spot, strike, years, rate, volatility);
        }
    },
    AMERICAN {
        @Override
        double price(double spot, double strike, double years, double rate, double volatility) {
            return Put.american(spot, strike, years, rate, volatility);
        }
    };

    static final String[] COLUMNS = {"spot", "strike", "years", "rate", "volatility"};

    abstract double price(double spot, double strike, double years, double rate, double volatility);

    public Dataset<Row> withMerapi(Dataset<Row> options, String name) {
        return MerapiSpark.columns(options, COLUMNS).append(name + " DOUBLE", batch -> {
            double[] spot = batch.doubles("spot"), strike = batch.doubles("strike"), years = batch.doubles("years");
            double[] rate = batch.doubles("rate"), volatility = batch.doubles("volatility");
            double[] price = batch.doubles(name);
            Parallel.forEach(batch.size(), i -> price[i] = price(spot[i], strike[i], years[i], rate[i], volatility[i]));
        });
    }

    public Dataset<Row> withPlainSpark(Dataset<Row> options, String name) {
        UDF5<Double, Double, Double, Double, Double, Double> price = this::price;
        Column[] arguments = Arrays.stream(COLUMNS).map(column -> col(column)).toArray(Column[]::new);
        return options.withColumn(name, udf(price, DataTypes.DoubleType).apply(arguments));
    }
}
