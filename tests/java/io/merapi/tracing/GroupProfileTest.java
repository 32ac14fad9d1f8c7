package io.merapi.tracing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.Device;
import io.merapi.Execution;
import io.merapi.Range;
import io.merapi.api.ChildJvm;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the other devices of a group do counts for the launch. */
class GroupProfileTest {
    static final class Program {
        public static void main(String[] arguments) {
            Execution done = new Workload.Step().execute(Device.group(Device.all()), Range.of(Workload.SIZE));
            System.out.print(done.bytesDownloaded());
        }
    }

    @Test
    void theProfileHasEveryDevicesPart(@TempDir Path folder) throws Exception {
        ChildJvm.Result result = new ChildJvm(folder).drivers("libpocl.so.2")
                .environment("POCL_DEVICES", "pthread pthread").option("-Dmerapi.profile=true")
                .option("-Dmerapi.cache=off").run(Program.class).succeeded();
        assertEquals(Workload.SIZE * Integer.BYTES, Integer.parseInt(result.out()));
        assertTrue(result.err().contains("2 builds ") && result.err().contains("grid: 4.0 MiB up, 4.0 MiB down"),
                result.err());
    }
}
