package io.merapi.language;

import static io.merapi.language.Sketch.BODY_LINE;
import static io.merapi.language.Sketch.ITEMS;
import static io.merapi.language.Sketch.ITEM_LINE;
import static io.merapi.language.Sketch.NAME;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.Execution;
import io.merapi.Range;
import io.merapi.language.support.Comparison;
import io.merapi.language.support.Compiled;
import io.merapi.language.support.LoopKernel;
import io.merapi.language.support.Merapic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Each refusal names its code, place, call chain and a way out, and the thread pool then gives Java's answer. */
class DiagnosticsTest {
    private static final Pattern CODE = Pattern.compile("\\bM\\d{3}\\b");
    private static final Pattern DIAGNOSTIC =
            Pattern.compile("(M\\d{3}) [^:\\n]+: .+\\n((?: {4}(?:at |\\.\\.\\. ).+\\n)*) {4}instead: \\S.+");

    private record Obstacle(String code, Sketch sketch) {
        Obstacle(String code, String body, String members) {
            this(code, new Sketch(body, members));
        }
    }

    /** The JVM would not run class files with these obstacles, so merapic is asked. */
    private record Damage(String code, Harm harm) {
    }

    private interface Harm {
        void apply(Path classFile) throws IOException;
    }

    private static final List<Obstacle> OBSTACLES = List.of(
            new Obstacle("M201", "return i < 2 ? i : work(i - 1) + work(i - 2);", ""),
            new Obstacle("M201", "return i == 0 ? 0 : other(i);", "int other(int i) { return work(i - 1) + 2; }"),
            new Obstacle("M201", "return tree.size() + i;", """
                    record Tree(Tree[] children) {
                        int size() { int n = 1; for (Tree child : children) n += child.size(); return n; }
                    }
                    final Tree tree = new Tree(new Tree[] {new Tree(new Tree[0])});"""),
            new Obstacle("M202", "try { return 10 / i; } catch (ArithmeticException e) { return -5; }", ""),
            new Obstacle("M202", "try { return at(i); } catch (RuntimeException e) { return -5; }",
                    "final int[] two = {7, 8}; int at(int i) { return two[i]; }"),
            new Obstacle("M202", "try { return two[i & 1]; } finally { out[i + 4] = 9; }", "int[] two = {7, 8};"),
            new Obstacle("M203", "synchronized (this) { count++; } return i;", "int count;"),
            new Obstacle("M203", "bump(); return i;", "int count; synchronized void bump() { count++; }"),
            new Obstacle("M204", "return text.charAt(i);", "String text = \"abcd\";"),
            new Obstacle("M204", "return (\"item \" + i * 7).length();", ""),
            new Obstacle("M204", "switch (mode) { case \"a\": return i; default: return 9; }", "String mode = \"a\";"),
            new Obstacle("M205", "if (i > 9) System.out.println(i); return i;", ""),
            new Obstacle("M205", "return Math.random() < 1 ? i : 0;", ""),
            new Obstacle("M205", "return System.nanoTime() == 0 ? 0 : i;", ""),
            new Obstacle("M206", "return i > 9 ? outside(i) : i;", "static native int outside(int i);"),
            new Obstacle("M207", "rows[i] = new int[] {i, 2}; return i;", "final int[][] rows = new int[4][];"),
            new Obstacle("M207", "boxes[i] = i + 1000; return i;", "final Integer[] boxes = new Integer[4];"),
            new Obstacle("M208", "return new float[i + 1].length;", ""),
            new Obstacle("M209", "if (i == 2) chosen = out; return i;", "int[] chosen;"),
            new Obstacle("M209", "if (i == 2) last = out; return i;", "static Object last;"),
            new Obstacle("M210", "Link head = null; for (int k = 0; k < i; k++) head = new Link(k, head); int sum = 0;"
                    + " for (; head != null; head = head.next) sum += head.value; return sum;",
                    "record Link(int value, Link next) { }"),
            new Obstacle("M211", "for (int k = 0; k < i - 9; k++) i += localInts(4)[0]; return i;", ""),
            new Obstacle("M211", "return i > 9 ? localInts(out[0]).length : i;", ""),
            new Obstacle("M212", "return i > 9 ? getClass().getDeclaredFields().length : i;", ""),
            new Obstacle("M213", "Integer a = i * 100, b = i * 100; return a == b ? 1 : 2;", ""),
            new Obstacle("M214", "return i + java.nio.IntBuffer.allocate(1).get();", ""),
            new Obstacle("M301", "return i > 9 ? twice0(new int[] {i}) : i;", Sketch.lines(30, k -> "int twice" + k
                    + "(int[] a) { return " + (k < 29 ? "twice%1$d(a) + twice%1$d(a)".formatted(k + 1) : "a[0]++")
                    + "; }")),
            new Obstacle("M302", Sketch.ofDepth(300)),
            new Obstacle("M303", "int[] big = new int[9000]; big[i] = i; return big[1];", ""),
            new Obstacle("M303", "int[] a = new int[5000], b = new int[5000]; a[i] = b[i + 1] = i; return a[1] + b[2];",
                    ""),
            new Obstacle("M303", "Object[] all = new Object[65]; all[i] = out; return all[1] == null ? 1 : 2;", ""));

    private static final List<Damage> DAMAGES = List.of(new Damage("M101", Files::delete),
            new Damage("M102", file -> Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 100))),
            new Damage("M103", file -> Compiled.byJavac("Helper", "class Helper { }").writeTo(file.getParent())));

    private static String frame(String method, int line) {
        return "    at Sketched." + method + "(Sketched.java:" + line + ")\n";
    }

    private static List<MatchResult> diagnosticsIn(String text) {
        return DIAGNOSTIC.matcher(text).results().toList();
    }

    private static void assertReported(String code, int line, String text) {
        String chain = frame("work", line) + frame("item", ITEM_LINE);
        assertTrue(diagnosticsIn(text).stream()
                .anyMatch(found -> found.group(1).equals(code) && found.group(2).contains(chain)), text);
    }

    /** Launches with fallback allowed, checks the answer, and returns the reason. */
    private static String refusalOf(Sketch sketch) {
        Compiled classes = sketch.compile();
        List<Execution> executions = new ArrayList<>();
        Comparison comparison = Comparison.of(ITEMS, () -> classes.newKernel(NAME),
                kernel -> executions.add(executeWithFallback(kernel)));
        assertEquals(Optional.empty(), comparison.difference());
        assertTrue(comparison.javaChangedSomething());
        assertFalse(executions.get(0).device().isOpenCl(), "it was not refused");
        return executions.get(0).fallbackReason().orElseThrow();
    }

    private static Execution executeWithFallback(LoopKernel kernel) {
        String before = System.setProperty("merapi.fallback", "allow");
        try {
            return kernel.execute(Range.of(ITEMS));
        } finally {
            System.setProperty("merapi.fallback", before);
        }
    }

    @TestFactory
    Stream<DynamicTest> eachObstacleIsNamedAndPlaced() {
        return OBSTACLES.stream().map(obstacle -> DynamicTest.dynamicTest(obstacle.code + " " + obstacle.sketch.body(),
                () -> assertReported(obstacle.code, BODY_LINE, refusalOf(obstacle.sketch))));
    }

    @TestFactory
    Stream<DynamicTest> eachDamagedClassIsNamedAndPlaced(@TempDir Path folder) {
        Compiled classes = Compiled.byJavac(NAME, """
                public class Sketched extends io.merapi.language.support.LoopKernel {
                    int[] out;
                    @Override public void item(int i) { out[i] = work(i); }
                    int work(int i) {
                        return Helper.help(i);
                    }
                }
                class Helper { static int help(int i) { return i; } }
                """);
        return DAMAGES.stream().map(damage -> DynamicTest.dynamicTest(damage.code, () -> {
            classes.writeTo(folder);
            damage.harm.apply(folder.resolve("Helper.class"));
            Merapic refusal = Merapic.translate(folder, NAME);
            assertEquals(1, refusal.status(), refusal.output());
            assertReported(damage.code, BODY_LINE, refusal.output());
            assertTrue(refusal.output().contains("Helper"), refusal.output());
        }));
    }

    @Test
    void allObstaclesAreReportedAtOnceAndEachOnlyOnce() {
        String reason = refusalOf(new Sketch("""
                int sum = fibonacci(i);
                try { sum += 10 / i; } catch (ArithmeticException e) { sum = -5; }
                sum += text.charAt(i);
                if (i > 9) System.out.println(sum);
                sum += new int[i].length;
                rows[i] = new int[2];
                if (i == 2) chosen = out;
                return sum;""", """
                String text = "abcd";
                int[][] rows = new int[4][];
                int[] chosen;
                static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }"""));
        List<String> codes = List.of("M201", "M202", "M204", "M205", "M208", "M207", "M209");
        for (int k = 0; k < codes.size(); k++) {
            assertReported(codes.get(k), BODY_LINE + k, reason);
        }
        assertEquals(codes.size(), diagnosticsIn(reason).size(), reason);
    }

    @Test
    void aLaunchInAKernelIsOneObstacleWithoutMerapisInsides() {
        String reason = refusalOf(new Sketch("""
                if (i > 9) execute(1);
                return io.merapi.Parallel.on(io.merapi.Device.threadPool()).sumInt(i + 2, k -> k);""", ""));
        assertReported("M205", BODY_LINE + 1, reason);
        assertEquals(2, diagnosticsIn(reason).size(), reason);
        assertFalse(reason.contains("io.merapi.internal"), reason);
    }

    private static Set<String> codesIn(String text) {
        return CODE.matcher(text).results().map(MatchResult::group).collect(Collectors.toCollection(TreeSet::new));
    }

    @Test
    void theManualAndTheseTestsHaveExactlyTheCompilersCodes() throws IOException {
        String listing = Merapic.run("--codes").output();
        String manual = Files.readString(Path.of(System.getProperty("merapi.test.root"), "docs", "kernel-language.md"));
        assertEquals(codesIn(listing), codesIn(manual), "in the manual");
        assertEquals(codesIn(listing), Stream.concat(OBSTACLES.stream().map(Obstacle::code),
                DAMAGES.stream().map(Damage::code)).collect(Collectors.toCollection(TreeSet::new)), "tested here");
    }
}
