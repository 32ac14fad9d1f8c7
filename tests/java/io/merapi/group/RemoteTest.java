package io.merapi.group;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.Device;
import io.merapi.DeviceException;
import io.merapi.OpenClSource;
import io.merapi.Range;
import io.merapi.api.ChildJvm;
import io.merapi.internal.SourceKernel;
import io.merapi.internal.opencl.SourceArgument;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs in the mode remote, whose JVM is the client of a pocld. What ends a server gets one of its own. */
@Tag("remote")
class RemoteTest {
    private static final Path DIST = ChildJvm.MERAPI_JAR.getParent();

    @TempDir
    private Path folder;

    @Test
    void theKernelTestsRunOnTheServer() {
        assertTrue(Device.best().toString().endsWith("(remote CPU)"), Device.best().toString());
    }

    @Test
    void infoListsItAsRemoteAndPrefersALocalDevice() throws Exception {
        String out = info(new ChildJvm(folder).environment("POCL_DEVICES", "remote cpu"));
        assertEquals(1, out.lines().filter(line -> line.matches(" +\\[\\d].*\\(remote CPU\\)")).count(), out);
        assertTrue(out.lines().anyMatch(line -> line.matches("best:.*\\(CPU\\)")), out);
    }

    @Test
    void infoExplainsAServerThatIsNotThere() throws Exception {
        String out = info(new ChildJvm(folder).environment("POCL_REMOTE0_PARAMETERS", "127.0.0.1:12000/0"));
        assertTrue(out.contains("Problem [no-server]") && out.contains("127.0.0.1:12000/0"), out);
        assertFalse(out.contains("--reinstall"), out);
    }

    @Test
    void cltestListsItAsRemote() throws Exception {
        Process text = startCltest("text");
        Process json = startCltest("json", "--json");
        String out = outputOf(text, "text");
        assertTrue(out.contains("    remote CPU by ") && out.contains("Test kernel: passed"), out);
        assertTrue(outputOf(json, "json").matches("(?s).*\"remote\": ?true.*"));
    }

    /** A mapping would cross the socket once more, and each read is a round trip. */
    @Test
    void nothingIsMappedAndASmallLaunchReadsOnce() throws Exception {
        String calls = new ChildJvm(folder).option("-Dmerapi.trace=calls").option("-Dmerapi.fallback=never")
                .run(RemotePrograms.class, "transfers").succeeded().err();
        assertTrue(calls.contains("clEnqueueWriteBuffer"), calls);
        assertFalse(calls.contains("clEnqueueMapBuffer") || calls.contains("HOST_PTR"), calls);
        String small = calls.substring(calls.indexOf(RemotePrograms.SMALL_LAUNCH));
        assertEquals(1, small.lines().filter(line -> line.contains("clEnqueueReadBuffer")).count(), small);
    }

    /** The client does not know the required group, so only the server can refuse another. */
    @Test
    void aKernelThatTheServerRefusesIsNoSuccess() {
        String source = "kernel __attribute__((reqd_work_group_size(2, 1, 1))) void k(global int *a) {"
                + " a[get_global_id(0)] = get_local_size(0); }";
        int[] sizes = new int[4];
        DeviceException refused = assertThrows(DeviceException.class, () -> new SourceKernel(Device.best(), source, "k")
                .execute(Range.of(4).withGroup(4), List.of(SourceArgument.inOut(sizes))));
        assertTrue(refused.getMessage().contains("did not run"), refused.getMessage());
        OpenClSource.of(source).build(Device.best(), "k").execute(Range.of(4), sizes);
        assertArrayEquals(new int[] {2, 2, 2, 2}, sizes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"KILL", "STOP"})
    void aLostServerNeverGivesStaleData(String signal) throws Exception {
        withOwnServer("remote").run(RemotePrograms.class, "alone", signal).succeeded();
    }

    @Test
    void aGroupOutlivesAServer() throws Exception {
        withOwnServer("cpu remote").option("-Dmerapi.fallback=never").run(RemotePrograms.class, "group", "KILL")
                .succeeded();
    }

    private ChildJvm withOwnServer(String devices) {
        Path script = Path.of(System.getProperty("merapi.test.root"), "tests/remote/with-pocld");
        return new ChildJvm(folder).under(script.toString(), DIST.resolveSibling("conda/pocl").toString())
                .environment("POCL_DEVICES", devices).option("-Dmerapi.slices=16")
                .option("-Dmerapi.device.timeout=" + RemotePrograms.TIMEOUT_SECONDS);
    }

    private static String info(ChildJvm jvm) throws IOException, InterruptedException {
        return jvm.run(List.of("-jar", ChildJvm.MERAPI_JAR.toString())).succeeded().out();
    }

    private Process startCltest(String file, String... options) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(DIST.resolve("cltest").toString());
        builder.command().addAll(List.of(options));
        return builder.redirectErrorStream(true).redirectOutput(folder.resolve(file).toFile()).start();
    }

    private String outputOf(Process process, String file) throws IOException, InterruptedException {
        Path out = folder.resolve(file);
        assertTrue(process.waitFor(2, TimeUnit.MINUTES));
        assertEquals(0, process.exitValue(), Files.readString(out));
        return Files.readString(out);
    }
}
