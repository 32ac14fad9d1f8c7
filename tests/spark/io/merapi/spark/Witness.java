package io.merapi.spark;

import io.merapi.Execution;
import io.merapi.Parallel;
import io.merapi.drivers.FaultyDriver;
import java.io.Serializable;
import org.apache.spark.TaskContext;

/**
 * What an executor saw of one launch.
 *
 * @param address the GPU that Spark gave the task
 * @param device the one that ran the launch
 * @param builds how often the driver has been asked to build a program in this process, by its own count
 */
record Witness(long pid, int attempt, String address, String device, long builds) implements Serializable {
    /** The kernel of the cluster's tests. Every step is exact, so that Spark's SQL gives the same bits. */
    static Witness ofLengths(double[] x, double[] y, double[] lengths) {
        Execution done = Parallel.forEach(x.length, i -> lengths[i] = Math.sqrt(x[i] * x[i] + y[i] * y[i]));
        FaultyDriver.attach(System.getenv("TEST_DRIVER"));
        TaskContext task = TaskContext.get();
        return new Witness(ProcessHandle.current().pid(), task.attemptNumber(),
                String.join(",", task.resourcesJMap().get("gpu").addresses()), done.device().name(),
                FaultyDriver.count("clBuildProgram"));
    }

    /** The CPU comes first among the devices. */
    boolean ranOnItsGpu() {
        return device.equals("Faulty GPU " + (Integer.parseInt(address) + 1));
    }
}
