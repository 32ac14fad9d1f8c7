/** What the discovery script shares with the tasks. Not public API, and free of Spark's classes. */
package io.merapi.spark.internal;
