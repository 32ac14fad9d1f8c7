package io.merapi.tracing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;

import io.merapi.api.ChildJvm;
import io.merapi.tracing.TimelineFile.Span;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tracing lets go of an application that brings its own Merapi, and its results are complete all the same. */
class UnloadingTest {
    static final class Program {
        public static void main(String[] arguments) throws Exception {
            WeakReference<ClassLoader> loader = runApplication(Path.of(arguments[0]));
            while (loader.get() != null) {
                System.gc();
                Thread.sleep(100);
            }
        }

        private static WeakReference<ClassLoader> runApplication(Path merapiJar) throws Exception {
            URL tests = Program.class.getProtectionDomain().getCodeSource().getLocation();
            try (URLClassLoader loader = new URLClassLoader(new URL[] {tests, merapiJar.toUri().toURL()}, null)) {
                Thread.currentThread().setContextClassLoader(loader);
                Method run = loader.loadClass(Workload.class.getName()).getDeclaredMethod("run", String.class);
                run.setAccessible(true);
                run.invoke(null, "source");
                Thread.currentThread().setContextClassLoader(null);
                return new WeakReference<>(loader);
            }
        }
    }

    @Test
    void theProfileOutlivesMerapisClassLoader(@TempDir Path folder) throws Exception {
        ChildJvm.Result result = new ChildJvm(folder).option("-Dmerapi.profile=true").option("-Dmerapi.trace=t.json")
                .option("-Dmerapi.cache=off").run(Program.class, ChildJvm.MERAPI_JAR.toString()).succeeded();
        assertLinesMatch(List.of("Merapi profile: .*", "", "fill .*, 1 launch on .*", ">>>>"), result.errorLines());
        assertEquals(List.of("fill"), TimelineFile.read(folder.resolve("t.json")).stream()
                .filter(span -> "kernel".equals(span.category())).map(Span::name).toList());
    }
}
