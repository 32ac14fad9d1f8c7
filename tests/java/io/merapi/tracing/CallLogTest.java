package io.merapi.tracing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.DeviceException;
import io.merapi.api.ChildJvm;
import io.merapi.drivers.FaultyDriver;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The log of calls, against what a driver has counted. */
class CallLogTest {
    private static final String COUNTED = "The driver has counted ";
    private static final String TIME = ", \\d+\\.\\d us";
    /** On a busy machine any call may get this line before it ends. */
    private static final String SLOW = ".* has not returned" + TIME;

    /** Launches well, launches into an error, and exits while a third launch hangs. */
    static final class Program {
        public static void main(String[] arguments) throws InterruptedException {
            Workload.run("source");
            FaultyDriver.attach(arguments[0]);
            FaultyDriver.tell("fail clEnqueueNDRangeKernel 1 -54");
            try {
                Workload.run("source");
            } catch (DeviceException expected) {
                System.err.println(COUNTED + FaultyDriver.count("any"));
                FaultyDriver.tell("hang clEnqueueNDRangeKernel 1");
                new Thread(() -> Workload.run("source")).start();
            }
            while (FaultyDriver.count("hanging") == 0) {
                Thread.sleep(10);
            }
            System.exit(0);
        }
    }

    @Test
    void eachCallHasItsArgumentsResultAndTime(@TempDir Path folder) throws Exception {
        String driver = FaultyDriver.install(folder.resolve("libfaulty.so"), "");
        ChildJvm.Result result = new ChildJvm(folder).option("-Dmerapi.trace=calls").option("-Dmerapi.cache=off")
                .option("-Dmerapi.opencl.library=" + driver).run(Program.class, driver).succeeded();
        List<String> lines = result.errorLines().stream().map(line -> line.replace("io.merapi.calls: ", "")).toList();
        List<String> ended = lines.stream().takeWhile(line -> !line.startsWith(COUNTED))
                .filter(line -> !line.matches(SLOW)).toList();
        ended.forEach(line -> assertTrue(line.matches("\\[(thread|native) \\d+] cl\\w+\\(.*\\) = .+" + TIME), line));
        assertTrue(result.err().startsWith("io.merapi.calls: "), result.err());
        assertEquals(COUNTED + ended.size(),
                lines.stream().filter(line -> line.startsWith(COUNTED)).findFirst().orElseThrow());
        for (String call : List.of("clBuildProgram\\(.*options=\"[^\"]*-DUNUSED=1\"\\) = CL_SUCCESS",
                "clCreateKernel\\(program=0x\\w+, name=\"fill\"\\) = 0x\\w+",
                "clSetKernelArg\\(kernel=0x\\w+, index=1, size=4, value=0x1234\\) = CL_SUCCESS",
                "clEnqueueNDRangeKernel\\(.*global=\\{8}.*\\) = CL_INVALID_WORK_GROUP_SIZE \\(-54\\)",
                "clEnqueueNDRangeKernel has not returned")) {
            assertTrue(lines.stream().anyMatch(Pattern.compile(call + TIME).asPredicate()), call + " in " + lines);
        }
    }
}
