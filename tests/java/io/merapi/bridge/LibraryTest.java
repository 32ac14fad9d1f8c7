package io.merapi.bridge;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.merapi.api.ChildJvm;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The native library can be loaded by several class loaders, leaves no file behind, and lets them all go. */
class LibraryTest {
    private static final String APP = """
            public class App extends io.merapi.Kernel implements java.util.function.BooleanSupplier {
                final int[][] rows = {{-3}};
                public void run() { rows[0][0] = Math.floorMod(rows[0][0], 5); }
                public boolean getAsBoolean() { return execute(1).device().isOpenCl() && rows[0][0] == 2; }
            }
            """;

    @TempDir
    private Path folder;

    @Test
    @Tag("extended")
    void applicationsWithTheirOwnMerapiComeAndGo() throws Exception {
        Path unpacked = Files.createDirectory(folder.resolve("unpacked"));
        String classes = Sources.compile(folder, Map.of("App.java", APP)).toString();
        assertEquals("true\ntrue\ncollected\ntrue\n", new ChildJvm(folder).option("-Dmerapi.tmpdir=" + unpacked)
                .run(Container.class, ChildJvm.MERAPI_JAR.toString(), classes).succeeded().out());
        try (Stream<Path> litter = Files.list(unpacked)) {
            assertEquals(List.of(), litter.toList());
        }
    }

    /** Runs two applications side by side, and a third when they have gone. */
    static final class Container {
        private Container() {
        }

        public static void main(String[] places) throws Exception {
            List<WeakReference<ClassLoader>> loaders = List.of(deploy(places), deploy(places));
            for (int i = 0; i < 200 && !allCleared(loaders); i++) {
                System.gc();
                Thread.sleep(50);
            }
            System.out.println(allCleared(loaders) ? "collected" : "still loaded");
            deploy(places);
        }

        private static boolean allCleared(List<WeakReference<ClassLoader>> loaders) {
            return loaders.stream().allMatch(loader -> loader.refersTo(null));
        }

        private static WeakReference<ClassLoader> deploy(String[] places)
                throws IOException, ReflectiveOperationException {
            URL[] urls = {Path.of(places[0]).toUri().toURL(), Path.of(places[1]).toUri().toURL()};
            try (URLClassLoader loader = new URLClassLoader(urls, ClassLoader.getPlatformClassLoader())) {
                Object app = loader.loadClass("App").getConstructor().newInstance();
                System.out.println(((BooleanSupplier) app).getAsBoolean());
                return new WeakReference<>(loader);
            }
        }
    }
}
