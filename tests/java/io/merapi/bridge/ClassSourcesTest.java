package io.merapi.bridge;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.Kernel;
import io.merapi.api.ChildJvm;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import jdk.jshell.JShell;
import jdk.jshell.Snippet;
import jdk.jshell.SnippetEvent;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The bytes that are translated are those of the class that the JVM runs, wherever it came from. */
class ClassSourcesTest {
    private static final String APP = """
            package app;
            public class App implements java.util.function.Supplier<String> {
                static int scale(int i) { return i * FACTOR; }
                public String get() {
                    int[] out = new int[4];
                    boolean onDevice = new io.merapi.Kernel() {
                        public void run() { out[getGlobalId()] = scale(getGlobalId()); }
                    }.execute(4).device().isOpenCl();
                    return onDevice + " " + java.util.Arrays.toString(out);
                }
                public static void main(String[] args) { System.out.println(new App().get()); }
            }
            """;
    private static final String TRIPLED = "true [0, 3, 6, 9]";
    private static final ClassLoader PARENT = ClassSourcesTest.class.getClassLoader();

    @TempDir
    private static Path folder;
    private static Path tripling;

    @BeforeAll
    static void compile() throws IOException {
        tripling = Sources.compile(folder, Map.of("App.java", APP.replace("FACTOR", "3")));
    }

    @Test
    void aJarInAChildLoader() throws Exception {
        try (URLClassLoader loader = loaderOf(Sources.jar(tripling))) {
            assertEquals(TRIPLED, runApp(loader));
        }
    }

    @Test
    void aLoaderThatHasNoResources() throws Exception {
        assertEquals(TRIPLED, runApp(new ChildFirstLoader(tripling, PARENT)));
    }

    @Test
    void aLoaderThatHidesItsParentsClassOfTheSameName() throws Exception {
        Path quintupling = Sources.compile(folder, Map.of("App.java", APP.replace("FACTOR", "5")));
        try (URLClassLoader parent = loaderOf(tripling)) {
            assertEquals(TRIPLED, runApp(parent));
            assertEquals("true [0, 5, 10, 15]", runApp(new ChildFirstLoader(quintupling, parent)));
        }
    }

    @Test
    @Tag("extended")
    void aNamedModuleThatOpensNothing() throws Exception {
        Path module = Sources.compile(folder, Map.of("App.java", APP.replace("FACTOR", "3"),
                "module-info.java", "module app { requires io.merapi; }"));
        assertEquals(TRIPLED + "\n", new ChildJvm(folder).option("--enable-native-access=io.merapi")
                .run(List.of("-p", module + File.pathSeparator + ChildJvm.MERAPI_JAR, "-m", "app/app.App"))
                .succeeded().out());
    }

    @Test
    void aSourceFileGivenToTheLauncher() throws Exception {
        Path source = Files.writeString(Files.createDirectory(folder.resolve("app")).resolve("App.java"),
                APP.replace("FACTOR", "3"));
        assertEquals(TRIPLED + "\n", new ChildJvm(folder).run(List.of(source.toString())).succeeded().out());
    }

    @Test
    @Tag("extended")
    void jshellAndAMethodThatItRedefines() {
        try (JShell shell = JShell.builder().remoteVMOptions("-Dmerapi.fallback=never").build()) {
            shell.addToClasspath(ChildJvm.MERAPI_JAR.toString());
            evaluate(shell, "int[] out = new int[4];");
            evaluate(shell, "int scale(int i) { return i * 3; }");
            evaluate(shell, """
                    io.merapi.Kernel kernel = new io.merapi.Kernel() {
                        public void run() { out[getGlobalId()] = scale(getGlobalId()); }
                    };""");
            String launch = "kernel.execute(4).device().isOpenCl() + \" \" + java.util.Arrays.toString(out)";
            assertEquals('"' + TRIPLED + '"', evaluate(shell, launch));
            evaluate(shell, "int scale(int i) { return i * 5; }");
            assertEquals("\"true [0, 5, 10, 15]\"", evaluate(shell, launch));
        }
    }

    @Test
    void lambdasAndMethodReferencesInFields() {
        int offset = Integer.parseInt("7");
        long wide = Long.parseLong("5000000000");
        IntUnaryOperator capturing = i -> (int) (i + offset + wide % 11);
        IntUnaryOperator serializable = (IntUnaryOperator & Serializable) i -> i * offset;
        IntUnaryOperator ofJdk = Integer::bitCount;
        IntUnaryOperator bound = new Shift(3)::apply;
        IntUnaryOperator composed = capturing.andThen(serializable).andThen(ofJdk);
        int[] out = new int[8];
        new Kernel() {
            @Override
            public void run() {
                int i = getGlobalId();
                out[i] = bound.applyAsInt(composed.applyAsInt(i));
            }
        }.execute(out.length);
        for (int i = 0; i < out.length; i++) {
            assertEquals(bound.applyAsInt(composed.applyAsInt(i)), out[i]);
        }
    }

    @Test
    void aKernelThatItsOwnInitialiserRunsSeesConstantsAssignedLater() {
        assertArrayEquals(new int[] {10, 11}, Early.DURING);
        assertArrayEquals(new int[] {110, 111}, new Early().compute());
    }

    private record Shift(int distance) {
        int apply(int value) {
            return value << distance;
        }
    }

    private static final class Early extends Kernel {
        static final int BEFORE = Integer.parseInt("10");
        static final int[] DURING = new Early().compute();
        static final int AFTER = Integer.parseInt("100");

        private final int[] out = new int[2];

        @Override
        public void run() {
            out[getGlobalId()] = getGlobalId() + BEFORE + AFTER;
        }

        int[] compute() {
            execute(out.length);
            return out;
        }
    }

    private static final class ChildFirstLoader extends ClassLoader {
        private final Path classes;

        ChildFirstLoader(Path classes, ClassLoader parent) {
            super(parent);
            this.classes = classes;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("app.")) {
                return super.loadClass(name, resolve);
            }
            try {
                byte[] bytes = Files.readAllBytes(classes.resolve(name.replace('.', '/') + ".class"));
                Class<?> loaded = findLoadedClass(name);
                return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private static URLClassLoader loaderOf(Path place) throws IOException {
        return new URLClassLoader(new URL[] {place.toUri().toURL()}, PARENT);
    }

    private static Object runApp(ClassLoader loader) throws ReflectiveOperationException {
        return ((Supplier<?>) loader.loadClass("app.App").getConstructor().newInstance()).get();
    }

    private static String evaluate(JShell shell, String code) {
        SnippetEvent event = shell.eval(code).get(0);
        assertEquals(Snippet.Status.VALID, event.status(), code);
        assertTrue(event.exception() == null, () -> event.exception().toString());
        return event.value();
    }
}
