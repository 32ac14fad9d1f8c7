package io.merapi.language.random;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.language.random.Program.Verdict;
import io.merapi.language.support.LoopKernel;
import io.merapi.language.support.Thrown;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** The generator's own checks, against launches that are wrong on purpose. */
class GeneratorTest {
    private static final Program PROGRAM = Program.of(1000, 30, Program::javac);

    private static void runBackwards(LoopKernel kernel) {
        for (int i = World.ITEMS - 1; i >= 0; i--) {
            kernel.item(i);
        }
    }

    private static List<Long> differing(Consumer<LoopKernel> launch) {
        return PROGRAM.check(launch).stream().filter(verdict -> verdict.difference().isPresent()).map(Verdict::seed)
                .toList();
    }

    @Test
    void aSeedDecidesItsBody() {
        assertEquals(Body.generate(7), Body.generate(7));
        assertNotEquals(Body.generate(7).methods(), Body.generate(8).methods());
    }

    @Test
    void bodiesDoNotDependOnTheOrderOfItems() {
        assertEquals(List.of(), differing(GeneratorTest::runBackwards));
    }

    @Test
    void aLostExceptionIsFoundInExactlyTheBodiesThatThrow() {
        List<Long> throwing = PROGRAM.check(GeneratorTest::runBackwards).stream().filter(Verdict::throwing)
                .map(Verdict::seed).toList();
        assertNotEquals(List.of(), throwing);
        assertEquals(throwing, differing(kernel -> Thrown.by(() -> runBackwards(kernel))));
    }

    @Test
    void aNegativeZeroAndLostSharingAreFound() {
        assertEquals(30, differing(kernel -> {
            runBackwards(kernel);
            ((World) kernel).floatIn[0] = -0f;
        }).size());
        assertEquals(30, differing(kernel -> {
            runBackwards(kernel);
            ((World) kernel).sameIntRows[0] = ((World) kernel).intRows[0].clone();
        }).size());
    }

    @Test
    void shrinkingKeepsWhatMattersAndLittleElse() {
        Code body = Body.generate(1000).methods();
        Code shrunk = Shrinker.shrink(body, candidate -> candidate.toString().contains("In["), Instant.MAX);
        assertEquals(1, shrunk.toString().split("In\\[").length - 1);
        assertTrue(shrunk.toString().length() < body.toString().length() / 2);
    }
}
