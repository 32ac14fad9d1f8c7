package io.merapi.language.random;

import io.merapi.language.random.Counts.Event;
import io.merapi.language.random.Program.Verdict;
import io.merapi.language.support.LoopKernel;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Bodies that vary types, operators, objects and control flow, to catch a wrong translation. */
final class ValueFamily implements Family {
    @Override
    public Code generate(long seed) {
        return Body.generate(seed).methods();
    }

    @Override
    public Map<Long, String> check(long first, int count, Counts counts) {
        Map<Long, String> differences = new TreeMap<>();
        for (Verdict verdict : Program.of(first, count, Program::javac).check(kernel -> launch(kernel, counts))) {
            counts.add(Event.BODIES);
            verdict.difference().ifPresent(difference -> differences.put(verdict.seed(), difference));
        }
        return differences;
    }

    @Override
    public Optional<String> differenceOf(long seed, Code methods) {
        return new Program(List.of(new Body(seed, methods)), Program::javac)
                .check(kernel -> launch(kernel, new Counts())).get(0).difference();
    }

    @Override
    public String source(long seed, Code methods) {
        return Program.source(List.of(new Body(seed, methods)));
    }

    private static void launch(LoopKernel kernel, Counts counts) {
        counts.add(Event.LAUNCHES);
        try {
            kernel.execute(World.ITEMS);
        } catch (RuntimeException | AssertionError e) {
            counts.add(Event.THREW);
            throw e;
        }
    }
}
