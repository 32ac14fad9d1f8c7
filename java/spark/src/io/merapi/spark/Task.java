package io.merapi.spark;

import io.merapi.Device;
import io.merapi.internal.ThreadDevice;
import io.merapi.internal.diagnostics.Log;
import io.merapi.spark.internal.Gpus;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.TaskContext;
import org.apache.spark.resource.ResourceInformation;

/** The Spark task that runs on this thread. */
final class Task {
    private static final AtomicBoolean WARNED = new AtomicBoolean();

    private Task() {
    }

    static Device device() {
        TaskContext task = TaskContext.get();
        ResourceInformation given = task == null ? null : task.resourcesJMap().get(Gpus.RESOURCE);
        return given == null || given.addresses().length == 0 ? Device.best() : deviceAt(given.addresses());
    }

    static Device deviceAt(String... addresses) {
        Gpus gpus = Gpus.ofThisProcess();
        List<Device> given = Arrays.stream(addresses).flatMap(address -> gpus.at(address).stream()).toList();
        return switch (given.size()) {
            case 0 -> standIn(String.join(",", addresses));
            case 1 -> given.get(0);
            default -> Device.group(given);
        };
    }

    /** Calls the user's code with the task's device as the best one. What it throws fails the task as it is. */
    static <T> T callOnDevice(Callable<T> work) {
        try {
            return ThreadDevice.callOn(device(), work);
        } catch (Exception e) {
            throw Task.<RuntimeException>rethrow(e);
        }
    }

    /** Names a place in the task's input for a message, counting from 0. */
    static String place(String unit, long index) {
        return unit + " " + index + " of partition " + TaskContext.getPartitionId();
    }

    private static Device standIn(String address) {
        Device best = Device.best();
        if (!WARNED.getAndSet(true)) {
            Log.warn("Spark gave a task the GPU \"" + address + "\", but OpenCL shows no usable GPU here, so tasks run"
                    + " on " + best + ". Run cltest on this host to see why.");
        }
        return best;
    }

    @SuppressWarnings("unchecked")
    private static <T extends Exception> T rethrow(Exception thrown) throws T {
        throw (T) thrown;
    }
}
