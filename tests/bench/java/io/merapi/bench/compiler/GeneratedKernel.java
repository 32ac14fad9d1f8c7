package io.merapi.bench.compiler;

import io.merapi.Kernel;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** A kernel of about 17 lines for each method, compiled into a temporary folder. */
final class GeneratedKernel implements AutoCloseable {
    static final int ITEMS = 64;
    private static final String KERNEL = """
            public class Generated extends io.merapi.Kernel implements java.util.function.IntUnaryOperator {
                record Pair(int whole, float real) {
                    Pair plus(Pair other) { return new Pair(whole + other.whole, real + other.real); }
                }
                public final int[] out = new int[%d];
                final float[] table = {1.5f, -2, 0.25f, 8, 3, 0.1f, -7, 5};
                @Override public void run() { out[getGlobalId()] = applyAsInt(getGlobalId()); }
                @Override public int applyAsInt(int i) { return method0(i, i * 0.5f); }
                static int mix(int x) { return (x ^ x >>> 15) * 0x2C1B3C6D; }
            %s}
            """;
    private static final String METHOD = """
                int method%1$d(int x, float y) {
                    Pair sum = new Pair(x, y);
                    for (int k = 0; k < (x & 3); k++) {
                        sum = sum.plus(new Pair(mix(k + %1$d), table[x + k & 7]));
                    }
                    long wide = (long) sum.whole() * %1$d + 17;
                    if (sum.real() > y) {
                        x ^= (int) (wide >>> 7);
                        y = Math.min(sum.real() * 0.5f, 100);
                    } else {
                        x += sum.whole() / (x | 1);
                        y = Math.abs(y - %1$d.5f);
                    }
                    x = mix(x) + %2$s;
                    return x * 31 + (int) y + %3$s;
                }

            """;

    private final int methods;
    private final Path jar;
    private final Path folder;

    GeneratedKernel(int methods) throws IOException, URISyntaxException {
        this.methods = methods;
        jar = Path.of(Kernel.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        folder = Files.createTempDirectory("merapi-translation");
        Path file = Files.writeString(folder.resolve("Generated.java"), source());
        if (ToolProvider.getSystemJavaCompiler().run(null, null, null, "-cp", jar.toString(), file.toString()) != 0) {
            close();
            throw new IllegalStateException("the generated kernel does not compile");
        }
    }

    /** The methods form a binary tree of calls. */
    private String source() {
        StringBuilder all = new StringBuilder();
        for (int k = 0; k < methods; k++) {
            all.append(METHOD.formatted(k, call(2 * k + 1), call(2 * k + 2)));
        }
        return KERNEL.formatted(ITEMS, all);
    }

    private String call(int method) {
        return method < methods ? "method" + method + "(x, y)" : "1";
    }

    URLClassLoader newLoader() throws IOException {
        return new URLClassLoader(new URL[] {folder.toUri().toURL()});
    }

    /** Translates it with merapic, and returns the length of the OpenCL C. */
    int translate() throws IOException {
        ProcessBuilder merapic = new ProcessBuilder(jar.resolveSibling("merapic").toString(), "-cp", folder.toString(),
                "Generated").redirectError(ProcessBuilder.Redirect.INHERIT);
        merapic.environment().put("JAVA_HOME", System.getProperty("java.home"));
        Process process = merapic.start();
        int bytes = process.getInputStream().readAllBytes().length;
        if (process.onExit().join().exitValue() != 0) {
            throw new IllegalStateException("merapic did not translate it");
        }
        return bytes;
    }

    String size() throws IOException {
        return source().lines().count() + " lines, " + translate() / 1024 + " KiB out";
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
