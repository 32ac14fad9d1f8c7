package io.merapi.language.random.indices;

import io.merapi.language.random.Code;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns the forms of {@link Grammar} into code. A capital after {@code $} is a new piece of code each time; a small
 * letter is a name, which stays the same throughout its form.
 */
final class Expander {
    private static final Pattern CHOICE = Pattern.compile("`([^`]*)`");
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$(.)");
    private static final Map<Character, Slot> OFFSETS = Map.of('x', Slot.IDX, 'c', Slot.COUNTS, 'y', Slot.ROWS, 'z',
            Slot.ROW, 'e', Slot.E, 'f', Slot.F, 's', Slot.SHORTS);
    private static final int DEEPEST_BLOCK = 2;

    private final long seed;
    private final Random random;
    /** Without offsets a launch cannot move negative indices into the array, so the body keeps to plain ones. */
    private final boolean hasOffsets;
    private final List<Slot> freeOutputs = new ArrayList<>(Slot.OUTPUTS);
    private final List<Code> helpers = new ArrayList<>();
    private List<String> variables = new ArrayList<>();
    private boolean inHelper;
    private int blockDepth;
    private int expressionDepth;
    private int names;

    Expander(long seed, Random random, boolean needsOffsets) {
        this.seed = seed;
        this.random = random;
        hasOffsets = needsOffsets || chance(85);
        Collections.shuffle(freeOutputs, random);
        if (chance(50)) {
            Collections.swap(freeOutputs, 0, freeOutputs.indexOf(Slot.OUT));
        }
    }

    boolean chance(int percent) {
        return random.nextInt(100) < percent;
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Makes these expressions available as variables. Later ones are used more often. */
    void declare(String... expressions) {
        variables.addAll(List.of(expressions));
    }

    List<Code> helpers() {
        return helpers;
    }

    /** One of the forms, as a statement. */
    Code statement(List<String> forms) {
        return expand("", pick(forms) + "\n", new HashMap<>());
    }

    Code anyStatement() {
        int roll = random.nextInt(blockDepth >= DEEPEST_BLOCK ? 30 : 100);
        if (roll < 28) {
            return statement(Grammar.READ);
        } else if (roll < 30) {
            return statement(Grammar.SHARED_STORES);
        } else if (roll < 50) {
            return statement(Grammar.GUARDED);
        } else if (roll < 72) {
            return statement(Grammar.LOOP);
        } else if (roll < 77) {
            return statement(hasOffsets ? Grammar.OVERFLOWING_LOOP : Grammar.LOOP);
        } else if (roll < 81) {
            return statement(Grammar.NESTED);
        } else if (roll < 87 && !inHelper) {
            return callOfLargeHelper();
        }
        return freeOutputs.size() > 2 ? store() : statement(Grammar.READ);
    }

    Code store() {
        return statement(chance(45) ? Grammar.STORE : Grammar.STORES);
    }

    /** Its padding makes the helper too large to be inlined. It has one caller, or two with different arguments. */
    private Code callOfLargeHelper() {
        String name = "large" + seed + "_" + names++;
        List<String> outer = variables;
        variables = new ArrayList<>(List.of("second", "first"));
        inHelper = true;
        Code padding = new Code("", "v = (v ^ v >>> 7) * 31 + first;\n".repeat(9), List.of());
        helpers.add(Code.fixed("int " + name + "(int v, int i, int first, int second) {\n##return v;\n}\n", padding,
                block()));
        inHelper = false;
        variables = outer;
        String call = "v = " + name + "(v, i, $I, `$V,$S`);";
        return statement(List.of(call, call + "\n" + call, call + "\nif ($C) {\n" + call + "\n}",
                "for (int $k = 0; $k < t; $k++) {\n" + call + "\n}"));
    }

    /** Starts with a read, so that the variables around the block matter. */
    private Code block() {
        blockDepth++;
        List<Code> statements = new ArrayList<>(List.of(statement(Grammar.READ)));
        if (chance(35)) {
            statements.add(random.nextInt(2), anyStatement());
        }
        blockDepth--;
        return Code.sequence(statements);
    }

    private Code expand(String simplest, String form, Map<Character, String> bound) {
        String chosen = CHOICE.matcher(form)
                .replaceAll(choice -> Matcher.quoteReplacement(pick(List.of(choice.group(1).split(",", -1)))));
        int outerVariables = variables.size();
        List<Code> children = new ArrayList<>();
        String template = PLACEHOLDER.matcher(chosen).replaceAll(placeholder -> {
            char letter = placeholder.group(1).charAt(0);
            if (Character.isLowerCase(letter)) {
                return name(letter, bound);
            }
            if (simplest.isEmpty()) {
                declareNamesInScope(chosen.substring(0, placeholder.start()), bound, outerVariables);
            }
            children.add(piece(letter, bound));
            return "#";
        });
        variables.subList(outerVariables, variables.size()).clear();
        return new Code(simplest, template, children);
    }

    /** {@code $j} and {@code $k} are variables from the line after their declaration until its block ends. */
    private void declareNamesInScope(String before, Map<Character, String> bound, int outerVariables) {
        variables.subList(outerVariables, variables.size()).clear();
        String lines = before.substring(0, before.lastIndexOf('\n') + 1);
        String open = "";
        while (!open.equals(lines)) {
            open = lines;
            lines = lines.replaceAll("(?m)(^for .*)?\\{[^{}]*}", "");
        }
        for (char letter : new char[] {'j', 'k'}) {
            if (open.contains("int $" + letter + " =")) {
                variables.add(bound.get(letter));
            }
        }
    }

    private String name(char letter, Map<Character, String> bound) {
        if (!bound.containsKey(letter)) {
            bound.put(letter, switch (letter) {
                case 'j', 'k', 'r' -> letter + String.valueOf(names++);
                case 'a' -> pick(Slot.INPUTS).toString();
                case 'w' -> (freeOutputs.size() > 1 ? freeOutputs.remove(0) : freeOutputs.get(0)).toString();
                case 't' -> Slot.named(name('w', bound)).element().getName();
                case 'o' -> offset(Slot.named(name('a', bound)));
                case 'p' -> offset(Slot.named(name('w', bound)));
                case 'l' -> chance(50) ? name('a', bound) + ".length" : pick(List.of("n", "n", "w"));
                default -> offset(OFFSETS.get(letter));
            });
        }
        return bound.get(letter);
    }

    private String offset(Slot slot) {
        return hasOffsets ? " + " + slot.offset() : "";
    }

    private Code piece(char letter, Map<Character, String> bound) {
        return switch (letter) {
            case 'B' -> block();
            case 'R' -> Code.fixed(inHelper ? "return v;" : "return;");
            case 'V' -> number(variable());
            case 'S' -> number(pick(Grammar.SMALL));
            case 'D' -> number(pick(Grammar.DIVISOR));
            case 'L' -> number(pick(Grammar.LIMIT));
            case 'P' -> number(pick(Grammar.PLAIN_INDEX));
            case 'U' -> number(hasOffsets || chance(30) ? pick(Grammar.OWN_INDEX) : "i");
            case 'I' -> index();
            case 'X' -> expand("0", "(" + name('t', bound) + ") (v + $V)", bound);
            case 'C' -> condition();
            case 'G' -> expand("true", pick(Grammar.GUARD), bound);
            case 'H' -> {
                bound.put('l', chance(50) ? name('w', bound) + ".length" : "n");
                yield expand("true", pick(Grammar.GUARD), bound);
            }
            default -> throw new IllegalArgumentException("no form has $" + letter);
        };
    }

    private Code number(String form) {
        return expand("0", form, new HashMap<>());
    }

    private String variable() {
        return chance(45) ? variables.get(variables.size() - 1) : pick(variables);
    }

    private Code index() {
        if (chance(20 + 40 * expressionDepth)) {
            return number(variable());
        }
        expressionDepth++;
        Code index = number(pick(hasOffsets ? pick(Grammar.INDEX) : Grammar.PLAIN_INDEX));
        expressionDepth--;
        return index;
    }

    private Code condition() {
        expressionDepth++;
        String form = expressionDepth > 2 ? Grammar.CONDITION.get(0) : pick(Grammar.CONDITION);
        Code condition = expand("true", form, new HashMap<>());
        expressionDepth--;
        return condition;
    }
}
