package io.merapi.language.random;

import static io.merapi.language.support.Launches.launch;
import static io.merapi.language.support.Launches.onSimulator;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.language.random.Counts.Event;
import io.merapi.language.random.Program.Verdict;
import io.merapi.language.random.indices.IndexFamily;
import io.merapi.language.support.Compiled;
import io.merapi.language.support.Launches;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A short run of the generator. {@link RandomKernels} makes long ones, and shrinks what they find. */
@Tag("kernel")
public class RandomKernelsTest {
    private static final int BATCH = 8;

    /** Asserts that {@code programs} programs of consecutive seeds give Java's results. */
    public static void assertRandomKernels(long first, int programs, Function<String, Compiled> compiler) {
        for (int program = 0; program < programs; program++) {
            assertNoDifference(Program.of(first + (long) program * BATCH, BATCH, compiler), BATCH);
        }
    }

    private static void assertNoDifference(Program program, int bodies) {
        List<Verdict> verdicts = program.check(kernel -> launch(kernel, World.ITEMS));
        assertEquals(bodies, verdicts.size());
        String differences = verdicts.stream().filter(verdict -> verdict.difference().isPresent())
                .map(verdict -> "seed " + verdict.seed() + ": " + verdict.difference().get())
                .collect(Collectors.joining("\n"));
        assertTrue(differences.isEmpty(), differences);
    }

    /** Oclgrind rounded twice for the first. NVIDIA's compiler crashed on the second and was wrong for the rest. */
    @Test
    void bodiesThatADriverGotWrong() {
        List<Body> bodies = LongStream.of(35, 200_382, 300_446, 301_026, 301_857, 310_069).mapToObj(Body::generate)
                .toList();
        assertNoDifference(new Program(bodies, Program::javac), bodies.size());
    }

    @Test
    void randomBodiesGiveJavasResults() {
        assertRandomKernels(0, onSimulator() ? 1 : 2, Program::javac);
    }

    @Test
    void randomIndicesGiveJavasResults() {
        Counts counts = new Counts();
        IndexFamily family = new IndexFamily(onSimulator() ? 4 : 2, Launches::launch);
        assertEquals(Map.of(), family.check(0, onSimulator() ? 8 : 3, counts));
        assertTrue(counts.of(Event.THREW) > 0 && counts.of(Event.THREW) < counts.of(Event.LAUNCHES), counts::toString);
    }
}
