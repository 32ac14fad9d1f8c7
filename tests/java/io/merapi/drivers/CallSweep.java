package io.merapi.drivers;

import io.merapi.Device;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * A program that disturbs each OpenCL call of some scenarios in turn, and prints how they ended. Its arguments are the
 * faulty driver, the scenarios, and the kinds of {@link Fault}.
 */
final class CallSweep {
    private static final Logger LOG = Logger.getLogger("io.merapi");
    private static final List<String> FUNCTIONS = List.of("clCreateCommandQueue", "clReleaseCommandQueue",
            "clCreateBuffer", "clReleaseMemObject", "clSetKernelArg", "clWaitForEvents", "clGetEventInfo",
            "clReleaseEvent", "clFlush", "clFinish", "clEnqueueReadBuffer", "clEnqueueWriteBuffer",
            "clEnqueueCopyBuffer", "clEnqueueMapBuffer", "clEnqueueUnmapMemObject", "clEnqueueNDRangeKernel",
            "clEnqueueMarker", "clGetDeviceInfo", "clGetEventProfilingInfo");
    /** In their order, so that each is reached although those before it have left something behind. */
    private static final List<String> CALLS_OF_A_BUILD = List.of("clCreateContext 1", "clCreateCommandQueue 1",
            "clCreateBuffer 1", "clEnqueueWriteBuffer 1",
            "clCreateProgramWithSource 1", "clBuildProgram 1", "clCreateKernel 1", "clGetKernelInfo 1",
            "clGetKernelWorkGroupInfo 1", "clGetKernelWorkGroupInfo 2", "clGetKernelWorkGroupInfo 3",
            "clGetKernelWorkGroupInfo 4");
    /** How often a launch polls depends on the timing. */
    private static final int MOST_POLLS = 6;
    /** A deadline that a busy machine misses puts releases off. */
    private static final int MOST_RECOUNTS = 3;
    private static final long RECOVERY_NANOS = TimeUnit.SECONDS.toNanos(60);
    private static final String ON_THE_DEVICE = " on Faulty .PU 0";

    private final Scenario scenario;
    private final Map<Ending.Kind, Integer> endings = new EnumMap<>(Ending.Kind.class);
    private long objectsAtRest;

    enum Fault {
        FAIL("fail %s -5", "%s failed" + ON_THE_DEVICE + " with CL_OUT_OF_RESOURCES \\(-5\\), which usually means"),
        /** The call does its work all the same. */
        FAIL_LATE("fail-late %s -6", "%s failed" + ON_THE_DEVICE + " with CL_OUT_OF_HOST_MEMORY"),
        LOSE("lose %s -2", "cl\\w+ failed" + ON_THE_DEVICE + " with CL_DEVICE_NOT_AVAILABLE"),
        VANISH("vanish %s", "cl\\w+ failed" + ON_THE_DEVICE + ": the driver says that the device is no longer"),
        STALL("stall %s", "cl\\w+ did not return" + ON_THE_DEVICE + " within"),
        HANG("hang %s", "cl\\w+ did not return" + ON_THE_DEVICE + " within");

        private final String order;
        private final String reason;

        Fault(String order, String reason) {
            this.order = order;
            this.reason = reason;
        }

        /** Calls that the driver answers by itself have no deadline. */
        boolean suits(String function) {
            return switch (this) {
                case HANG -> !function.startsWith("clGet") && !function.startsWith("clSet");
                case STALL -> function.startsWith("clEnqueue");
                default -> true;
            };
        }
    }

    private CallSweep(Scenario scenario) {
        this.scenario = scenario;
    }

    public static void main(String[] arguments) {
        LOG.setLevel(Level.OFF);
        FaultyDriver.attach(arguments[0]);
        Device.best();
        List<Scenario> scenarios = Scenario.parse(arguments[1]);
        if (scenarios.get(0) == Scenario.SMALL) {
            new CallSweep(Scenario.SMALL).sweepFirstBuild();
        }
        for (Scenario scenario : scenarios) {
            CallSweep sweep = new CallSweep(scenario);
            sweep.requireAllFunctionsListed();
            for (String fault : arguments[2].split(" +")) {
                sweep.sweep(Fault.valueOf(fault));
            }
            System.out.println(scenario + " " + sweep.endings);
        }
    }

    private void sweepFirstBuild() {
        for (String call : CALLS_OF_A_BUILD) {
            FaultyDriver.tell("resume; " + Fault.FAIL.order.formatted(call));
            Ending ending = Ending.of(scenario).requireReasons(Fault.FAIL.reason.formatted(call.split(" ")[0]));
            require(ending.kind() != Ending.Kind.RAN, call + " gave " + ending);
            require(FaultyDriver.count("programs") + FaultyDriver.count("kernels") == 0, call + " leaks");
        }
        FaultyDriver.tell("resume");
    }

    private void requireAllFunctionsListed() {
        runUndisturbed();
        objectsAtRest = emptyPools();
        long unlisted = countUnlistedCalls();
        runUndisturbed();
        require(countUnlistedCalls() == unlisted, "the launch calls a function that the sweep does not know");
        objectsAtRest = Math.min(objectsAtRest, emptyPools());
    }

    private static long countUnlistedCalls() {
        return FaultyDriver.count("any") - FUNCTIONS.stream().mapToLong(FaultyDriver::count).sum();
    }

    private void sweep(Fault fault) {
        for (String function : FUNCTIONS) {
            int last = "clGetEventInfo".equals(function) ? MOST_POLLS : Integer.MAX_VALUE;
            boolean struck = fault.suits(function);
            for (int call = 1; struck && call <= last; call++) {
                String order = fault.order.formatted(function + " " + call);
                try {
                    struck = survive(order, fault.reason.formatted(function));
                } catch (AssertionError | RuntimeException e) {
                    throw new AssertionError(scenario + " after \"" + order + "\": " + e, e);
                }
            }
        }
    }

    /** Starts with empty pools, so that the calls that fill them are swept too. Returns whether the call came. */
    private boolean survive(String order, String reason) {
        FaultyDriver.tell(order);
        Ending ending = Ending.of(scenario);
        boolean struck = FaultyDriver.count("faults") > 0;
        FaultyDriver.tell("resume");
        if (struck) {
            endings.merge(ending.requireReasons(reason).kind(), 1, Integer::sum);
        }
        runUndisturbed();
        long objects = emptyPools();
        for (int i = 0; hasDeadline() && objects != objectsAtRest && i < MOST_RECOUNTS; i++) {
            runUndisturbed();
            objects = emptyPools();
        }
        require(objects == objectsAtRest, objects + " OpenCL objects are left, not " + objectsAtRest);
        require(FaultyDriver.count("misuses") == 0, "an object was used after its release");
        return struck;
    }

    /** A device that has missed a deadline takes a moment to catch up, and a busy machine may miss one more. */
    private void runUndisturbed() {
        long end = System.nanoTime() + RECOVERY_NANOS;
        while (hasDeadline() && System.nanoTime() < end) {
            if (Ending.of(scenario).requireReasons(Fault.STALL.reason).kind() == Ending.Kind.RAN) {
                return;
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
        }
        Ending.requireRun(scenario);
    }

    /** A failed launch does that. Returns how many objects remain. */
    private long emptyPools() {
        FaultyDriver.tell("fail clEnqueueNDRangeKernel 1 -5");
        Ending ending = Ending.of(scenario);
        FaultyDriver.tell("resume");
        require(ending.kind() != Ending.Kind.RAN, "a launch ran without a kernel");
        return FaultyDriver.count("live");
    }

    private static boolean hasDeadline() {
        return System.getProperty("merapi.device.timeout") != null;
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new AssertionError(otherwise);
        }
    }
}
