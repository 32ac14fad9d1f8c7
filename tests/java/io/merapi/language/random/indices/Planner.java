package io.merapi.language.random.indices;

import io.merapi.Range;
import io.merapi.language.random.indices.Arguments.Rows;
import io.merapi.language.random.indices.Trace.Answer;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/** Chooses the launches of a body: random scalars and ranges, and arrays fitted to the indices that it then reaches. */
final class Planner {
    /** How the arrays fit. The short ones miss by one element, in one array. */
    enum Fit { EXACT, SHORT_AT_END, ROOMY, SHORT_AT_START, EXACT_AGAIN, ANY }

    record Launch(Arguments arguments, Answer answer) {
    }

    private static final int ATTEMPTS = 6;
    private static final int LONGEST = 20_000;
    private static final int[] BIG = {Integer.MAX_VALUE, Integer.MAX_VALUE - 1, Integer.MAX_VALUE - 20,
        Integer.MIN_VALUE, Integer.MIN_VALUE, Integer.MIN_VALUE + 3, 1 << 30, -(1 << 30), 65_536, 0x55555556, 0, 1, 40};
    private static final long[] WIDE = {0, 1, -2, 1L << 32, (1L << 32) + 3, -(1L << 32), 1L << 31, Long.MAX_VALUE,
        Long.MIN_VALUE, Long.MAX_VALUE - 9, 1L << 62};

    private final IndexBody body;
    private final Supplier<Trace> twins;
    private final Set<String> words;
    private final List<Slot> used;
    private final Random random;
    /** The short launches of one round have the same victim, since each victim may cost a build. */
    private final int firstVictim;
    private final List<Slot> aliased;

    Planner(IndexBody body, Supplier<Trace> twins) {
        this.body = body;
        this.twins = twins;
        words = body.words();
        used = Arrays.stream(Slot.values())
                .filter(slot -> words.contains((slot == Slot.ROW ? Slot.ROWS : slot).toString())).toList();
        random = new Random(new SplittableRandom(~body.seed()).nextLong());
        firstVictim = random.nextInt(1000);
        aliased = body.alias();
    }

    /** A launch without a race, if one is found. Mostly it throws exactly if its arrays are meant to be short. */
    Optional<Launch> plan(int number) {
        Fit fit = Fit.values()[number % Fit.values().length];
        boolean isShort = fit == Fit.SHORT_AT_END || fit == Fit.SHORT_AT_START;
        Optional<Launch> found = Optional.empty();
        for (int attempt = 0; attempt < ATTEMPTS && !used.isEmpty(); attempt++) {
            Arguments arguments = draw();
            if (!fitArrays(arguments, fit == Fit.ROOMY)) {
                continue;
            }
            if (isShort) {
                shorten(arguments, used.get((firstVictim + number / Fit.values().length) % used.size()), fit);
            } else if (!aliased.isEmpty() && fit != Fit.EXACT && attempt < ATTEMPTS - 1) {
                alias(arguments);
            } else if (arguments.length(Slot.ROWS) > 0 && random.nextBoolean()) {
                arguments.sharedRow = used.stream().filter(slot -> slot.isField() && slot.element() == float.class)
                        .reduce((first, second) -> second);
                arguments.sharedRow.ifPresent(
                        slot -> arguments.lengths.merge(slot, arguments.length(Slot.ROW), Math::max));
            }
            Optional<Answer> answer = twins.get().answer(arguments);
            if (answer.isPresent()) {
                found = Optional.of(new Launch(arguments, answer.get()));
                if (fit == Fit.ANY || answer.get().faults().isEmpty() != isShort || isShort && attempt > 0) {
                    break;
                }
            }
        }
        return found;
    }

    private int among(int... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private Range drawRange() {
        int dimensions = body.dimensions();
        boolean grouped = random.nextInt(100) < (body.looksAtGroup() ? 80 : 40);
        int[] sizes = new int[dimensions];
        int[] group = new int[dimensions];
        for (int dimension = 0; dimension < dimensions; dimension++) {
            int most = switch (dimensions) { // a slice holds whole groups, which by default have 256 items
                case 1 -> grouped ? among(9, 70, 300, 600) : among(9, 300, 700, 1100);
                case 2 -> grouped ? among(6, 20, 30) : among(6, 30, 45);
                default -> grouped ? 8 : 12;
            };
            group[dimension] = !grouped ? 1 : dimensions == 1 ? among(1, 2, 3, 7, 8, 16, 32) : among(1, 2, 3, 4);
            sizes[dimension] = group[dimension] * (1 + random.nextInt(1 + most / group[dimension]));
        }
        Range range = switch (dimensions) {
            case 1 -> Range.of(sizes[0]);
            case 2 -> Range.of(sizes[0], sizes[1]);
            default -> Range.of(sizes[0], sizes[1], sizes[2]);
        };
        return grouped ? range.withGroup(group) : range;
    }

    private int near(int size) {
        return Math.max(1, among(size, size, size, size - 1, size - 3, size + 1, size / 2, size / 7));
    }

    private Arguments draw() {
        Range range = drawRange();
        Arguments arguments = new Arguments(range, random.nextInt());
        int total = range.size(0) * range.size(1) * range.size(2);
        int width = range.dimensions() == 1 ? among(1, 2, 3, 5, 8, 13, 16) : near(range.size(0));
        Map<String, Object> scalars = arguments.scalars;
        scalars.put("n", random.nextInt(40) == 0 ? among(0, -1) : near(total));
        scalars.put("w", width);
        scalars.put("h", near(range.dimensions() == 1 ? (total + width - 1) / width : range.size(1)));
        scalars.put("total", total);
        scalars.put("depth", among(0, 1, 3, 4, 8, 9, 17));
        scalars.put("t", among(-1, 0, 1, 2, 2, 3, 3, 4, 5, 6));
        scalars.put("s", among(1, 1, 2, 3, 4));
        scalars.put("p", random.nextInt(7) - 3);
        scalars.put("q", among(-7, -2, -1, 0, 0, 1, 2, 5));
        scalars.put("m", among(0, 1, 3, 7, 15, 63, 255, 5, 12, -1, -8));
        scalars.put("big", among(BIG));
        scalars.put("wide", WIDE[random.nextInt(WIDE.length)]);
        scalars.put("tiny", (byte) among(-3, -1, 0, 2));
        scalars.put("letter", (char) among(0, 0x7fff, 0x8000, 0xffff));
        scalars.put("flag", random.nextBoolean());
        for (Slot slot : used) {
            arguments.lengths.put(slot, slot == Slot.ROWS || slot == Slot.ROW ? near(width) : near(total));
        }
        arguments.rows = Rows.values()[among(0, 0, 0, 1, 2, 3)];
        return arguments;
    }

    /** Indices may depend on lengths and contents, so this takes turns; the last ones leave the offsets alone. */
    private boolean fitArrays(Arguments arguments, boolean roomy) {
        boolean changed = true;
        for (int turn = 0; turn < 4 && changed; turn++) {
            Optional<Map<Slot, IntSummaryStatistics>> reached = twins.get().measure(arguments);
            if (reached.isEmpty()) {
                return false;
            }
            changed = false;
            for (Map.Entry<Slot, IntSummaryStatistics> entry : reached.get().entrySet()) {
                changed |= fitArray(arguments, entry.getKey(), entry.getValue(), turn < 2);
            }
            if ((long) arguments.length(Slot.ROWS) * arguments.length(Slot.ROW) > LONGEST) {
                return false;
            }
        }
        for (Slot slot : roomy ? used : List.<Slot>of()) {
            int before = among(0, 1, 5, 70);
            arguments.offsets.merge(slot, before, Integer::sum);
            arguments.lengths.merge(slot, before + among(0, 1, 9, 100), Integer::sum);
        }
        return true;
    }

    /** Leaves an array that cannot be fitted as it is, so that the launch throws. */
    private boolean fitArray(Arguments arguments, Slot slot, IntSummaryStatistics reached, boolean mayMove) {
        int first = mayMove && words.contains(slot.offset()) ? reached.getMin() : 0;
        long length = Math.max(0, reached.getMax() + 1L - first);
        if (length > (slot == Slot.TILE ? 1000 : LONGEST) || first == 0 && length == arguments.length(slot)) {
            return false;
        }
        arguments.offsets.put(slot, arguments.offset(slot) - first);
        arguments.lengths.put(slot, (int) length);
        return true;
    }

    private void shorten(Arguments arguments, Slot victim, Fit fit) {
        if (fit == Fit.SHORT_AT_START) {
            arguments.offsets.merge(victim, -1, Integer::sum);
        }
        arguments.lengths.put(victim, Math.max(0, arguments.length(victim) - 1));
    }

    /** The second array's elements come to lie on the first's, between them, or after them. */
    private void alias(Arguments arguments) {
        Slot first = aliased.get(0);
        Slot second = aliased.get(1);
        int after = arguments.length(first);
        int shift = words.contains(second.offset()) ? among(0, 0, 1, after, after) : 0;
        int length = Math.max(after, shift + arguments.length(second));
        arguments.offsets.merge(second, shift, Integer::sum);
        arguments.lengths.put(first, length);
        arguments.lengths.put(second, length);
        arguments.aliases.put(second, first);
    }
}
