package io.merapi.language;

import static io.merapi.language.support.Launches.assertLikeJava;
import static io.merapi.language.support.Launches.assertThrowsLikeJava;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.merapi.language.random.Program;
import io.merapi.language.random.RandomKernelsTest;
import io.merapi.language.support.Compiled;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Bytecode from ecj and from kotlinc, which Maven fetches. */
@Tag("extended")
class OtherCompilersTest {
    private static final String KOTLIN = """
            import kotlin.math.abs
            import kotlin.math.sqrt

            data class Vec(val x: Float, val y: Float = 1f) {
                operator fun plus(other: Vec) = Vec(x + other.x, y + other.y)
                val length get() = sqrt(x * x + y * y)
                companion object { val UNIT = Vec(1f) }
            }
            sealed interface Shape
            class Circle(val radius: Double) : Shape
            data class Box(val corner: Vec) : Shape
            object Dot : Shape
            enum class Mode(val weight: Int) { LOW(1), HIGH(10) }
            @JvmInline value class Meters(val value: Int) { fun doubled() = Meters(value * 2) }
            val SQUARES = IntArray(4) { it * it }
            fun Int.squared() = this * this
            tailrec fun gcd(a: Int, b: Int): Int = if (b == 0) a else gcd(b, a % b)
            fun twice(x: Int, f: (Int) -> Int) = f(f(x))

            class Idioms(private val faulty: Int) : io.merapi.language.support.LoopKernel() {
                private val shapes = arrayOf(Circle(2.0), Box(Vec(3f, 4f)), Dot, null)
                private val grid = Array(32) { DoubleArray(7) }
                private val strategy: (Int) -> Int = { it * 3 + faulty }
                private lateinit var late: IntArray
                init { late = intArrayOf(5, 6) }

                override fun item(i: Int) {
                    require(faulty != 0 || i != 3) { "item $i is refused" }
                    val out = grid[i]
                    var sum = 0
                    for (k in 0 until i step 3) sum += k
                    for (k in i downTo 28) sum -= k
                    outer@ for ((index, value) in SQUARES.withIndex()) {
                        repeat(i % 3) { sum += index * value }
                        while (sum % 2 == 1) { sum++; if (sum > 99) continue@outer }
                    }
                    out[0] = sum.toDouble()
                    val shape = shapes[i % 4]
                    out[1] = when (shape) {
                        is Circle -> shape.radius
                        is Box -> { val (x, y) = shape.corner + Vec.UNIT.copy(y = i.toFloat()); x * y + 0.5 }
                        Dot -> Vec(i.toFloat()).length.toDouble()
                        null -> -1.0
                    } + ((shape as? Circle)?.radius ?: 0.25)
                    val mode = Mode.entries[i % 2]
                    out[2] = when (mode) { Mode.LOW -> 1.0; Mode.HIGH -> 2.0 } * mode.weight
                    out[3] = when (i) { 0, 1 -> 1.0; in 2..9 -> 2.0; else -> abs(-i.squared()).toDouble() }
                    var calls = 0
                    out[4] = twice(i) { calls++; it + calls }.toDouble() + twice(i, strategy) + twice(i, Int::squared)
                    out[5] = gcd(i, 12) + Meters(i).doubled().value + late[i % 2] + i.coerceIn(3, 9) + 0.0
                    out[6] = ((-i).toUInt() / 7u).toDouble() + SQUARES.sum() + if (Vec(i / 2f) == Vec.UNIT) 1 else 0
                    if (faulty == 1 && i == 7) shape!!
                }
            }
            """;

    @TempDir
    static Path folder;
    private static String compilers;

    @BeforeAll
    static void fetchCompilers() throws IOException {
        Path list = folder.resolve("classpath");
        run(List.of("mvn", "-q", "-B", "-f", System.getProperty("merapi.test.root") + "/tests/compilers/pom.xml",
                "dependency:build-classpath", "-Dmdep.outputFile=" + list));
        compilers = Files.readString(list).strip();
    }

    private static void run(List<String> command) throws IOException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertEquals(0, process.onExit().join().exitValue(), output);
    }

    /** Returns the folder of the class files. */
    private static Path compile(String mainClass, String fileName, String source, String... options) {
        try {
            Path work = Files.createTempDirectory(folder, "compiled");
            List<String> command = new ArrayList<>(List.of(Path.of(System.getProperty("java.home"), "bin", "java")
                    .toString(), "-XX:TieredStopAtLevel=1", "-cp", compilers, mainClass, "-nowarn", "-d",
                    work.toString()));
            command.addAll(List.of(options));
            command.add(Files.writeString(work.resolve(fileName), source).toString());
            run(command);
            return work;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Compiled ecj(String name, String source, String level) {
        return Compiled.in(compile("org.eclipse.jdt.internal.compiler.batch.Main", name + ".java", source, level,
                "-proc:none", "-cp", Compiled.classPath()), OtherCompilersTest.class.getClassLoader());
    }

    @Test
    void controlFlowFromEcj() {
        ControlFlowTest.assertControlFlow(ecj(ControlFlowSource.NAME, ControlFlowSource.TEXT, "-8"));
    }

    @Test
    void randomKernelsFromEcj() {
        RandomKernelsTest.assertRandomKernels(500, 3, source -> ecj(Program.NAME, source, "-17"));
    }

    @Test
    void idiomaticKotlin() throws IOException {
        Path library = Arrays.stream(compilers.split(File.pathSeparator)).map(Path::of)
                .filter(jar -> jar.getFileName().toString().matches("kotlin-stdlib-\\d.*")).findFirst().orElseThrow();
        Path classFiles = compile("org.jetbrains.kotlin.cli.jvm.K2JVMCompiler", "Idioms.kt", KOTLIN, "-no-stdlib",
                "-no-reflect", "-jvm-target", "17", "-cp", Compiled.classPath() + File.pathSeparator + library);
        try (URLClassLoader parent = new URLClassLoader(new URL[] {library.toUri().toURL()})) {
            Compiled classes = Compiled.in(classFiles, parent);
            assertLikeJava(32, () -> classes.newKernel("Idioms", -1));
            assertThrowsLikeJava(IllegalArgumentException.class, 32, () -> classes.newKernel("Idioms", 0));
            assertThrowsLikeJava(NullPointerException.class, 32, () -> classes.newKernel("Idioms", 1));
        }
    }
}
