/** Runs Merapi's lambdas and kernels in the tasks of Apache Spark. Start with {@link io.merapi.spark.MerapiSpark}. */
package io.merapi.spark;
