package io.merapi.language.random.indices;

import io.merapi.Execution;
import io.merapi.Kernel;
import io.merapi.Range;
import io.merapi.language.random.Code;
import io.merapi.language.random.Counts;
import io.merapi.language.random.Counts.Event;
import io.merapi.language.random.Family;
import io.merapi.language.random.indices.Planner.Launch;
import io.merapi.language.support.Compiled;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.LongStream;

/**
 * Bodies that vary indices, guards, loops, ranges and aliasing, to catch a footprint or a proof that is wrong.
 *
 * @param launches how often each body is launched
 */
public record IndexFamily(int launches, BiFunction<Kernel, Range, Execution> launcher) implements Family {
    private static final int BODIES_TO_A_KERNEL = 8;

    @Override
    public Code generate(long seed) {
        return IndexBody.generate(seed).methods();
    }

    @Override
    public Map<Long, String> check(long first, int count, Counts counts) {
        return check(LongStream.range(first, first + count).mapToObj(IndexBody::generate).toList(), counts);
    }

    @Override
    public Optional<String> differenceOf(long seed, Code methods) {
        return Optional.ofNullable(check(List.of(IndexBody.generate(seed).with(methods)), new Counts()).get(seed));
    }

    @Override
    public String source(long seed, Code methods) {
        return Sources.kernel("Generated", List.of(IndexBody.generate(seed).with(methods)));
    }

    private Map<Long, String> check(List<IndexBody> bodies, Counts counts) {
        List<List<IndexBody>> kernels = shareKernels(bodies);
        StringBuilder source = new StringBuilder("import io.merapi.Atomics;\npublic class Generated {\n");
        for (int index = 0; index < kernels.size(); index++) {
            source.append(Sources.kernel("Kernel" + index, kernels.get(index)));
        }
        Compiled classes = Compiled.byJavac("Generated", source + Sources.twin("Twin", bodies) + "}\n");
        Map<Long, String> differences = new TreeMap<>();
        for (int index = 0; index < kernels.size(); index++) {
            for (IndexBody body : kernels.get(index)) {
                check(body, classes, "Kernel" + index, counts).ifPresent(text -> differences.put(body.seed(), text));
            }
        }
        return differences;
    }

    /**
     * Bodies in one kernel share its builds, most of all if they have the same alias. One that looks at its group would
     * change the groups of the others.
     */
    private static List<List<IndexBody>> shareKernels(List<IndexBody> bodies) {
        List<List<IndexBody>> kernels = new ArrayList<>();
        Map<Long, String> aliases = new HashMap<>();
        bodies.forEach(body -> aliases.put(body.seed(), body.alias().toString()));
        for (IndexBody body : bodies.stream().sorted(Comparator.comparing(each -> aliases.get(each.seed()))).toList()) {
            kernels.stream().filter(kernel -> kernel.size() < BODIES_TO_A_KERNEL && !body.alone())
                    .filter(kernel -> !kernel.get(0).alone() && kernel.get(0).looksAtGroup() == body.looksAtGroup())
                    .findFirst()
                    .ifPresentOrElse(kernel -> kernel.add(body), () -> kernels.add(new ArrayList<>(List.of(body))));
        }
        return kernels;
    }

    private Optional<String> check(IndexBody body, Compiled classes, String kernelName, Counts counts) {
        Planner planner = new Planner(body, () -> (Trace) instantiate(classes, "Twin", body));
        Judge judge = new Judge(launcher, counts);
        boolean launched = false;
        Optional<String> difference = Optional.empty();
        for (int number = 0; number < launches && difference.isEmpty(); number++) {
            Optional<Launch> launch = planner.plan(number);
            if (launch.isPresent()) {
                launched = true;
                difference = judge.difference((Kernel) instantiate(classes, kernelName, body), launch.get())
                        .map(text -> text + "\n" + launch.get().arguments().describe(body.words()));
            }
        }
        counts.add(launched ? Event.BODIES : Event.BODIES_WITHOUT_A_LAUNCH);
        return difference;
    }

    private static Object instantiate(Compiled classes, String name, IndexBody body) {
        try {
            Object instance = classes.loadClass("Generated$" + name).getConstructor().newInstance();
            Arguments.set(instance, "selected", body.seed());
            return instance;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot make a " + name, e);
        }
    }
}
