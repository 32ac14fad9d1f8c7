package io.merapi.language.random.indices;

import io.merapi.language.random.Code;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/**
 * One random body that is mostly index arithmetic. In it, {@code i} numbers the items and {@code v} gathers all that
 * the item reads.
 *
 * @param alone whether it needs a kernel of its own, as local arrays do and as merged items may
 */
record IndexBody(long seed, int dimensions, boolean alone, Code methods) {
    private static final String ID_BY_GROUP = "getGroupId(#) * getLocalSize(#) + getLocalId(#)";
    private static final List<List<String>> NUMBERINGS = List.of(
            List.of("int i = x;"),
            List.of("int i = y * getGlobalSize(0) + x;", "int i = x * getGlobalSize(1) + y;",
                    "if (x >= w || y >= h) {\nreturn;\n}\nint i = y * w + x;",
                    "if (x >= w) {\nreturn;\n}\nint i = y * `w,(w + 1)` + x;"),
            List.of("int i = (z * getGlobalSize(1) + y) * getGlobalSize(0) + x;",
                    "int i = (x * getGlobalSize(1) + y) * getGlobalSize(2) + z;",
                    "if (x >= w || y >= h) {\nreturn;\n}\nint i = (z * h + y) * w + x;"));
    private static final List<List<Slot>> ALIASES = List.of(List.of(Slot.A, Slot.OUT), List.of(Slot.F, Slot.G),
            List.of(Slot.OUT, Slot.AUX), List.of(Slot.A, Slot.B), List.of(Slot.IDX, Slot.OUT));

    /** The same seed always gives the same body. */
    static IndexBody generate(long seed) {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        int kind = random.nextInt(100);
        boolean barriers = kind < 8;
        boolean product = !barriers && kind < 14;
        boolean grouped = barriers || kind >= 88;
        Expander expander = new Expander(seed, random, product);
        int dimensions = expander.pick(product ? List.of(1, 2, 2, 2, 2, 2, 2, 3)
                : List.of(1, 1, 1, 1, 1, 1, 2, 2, 2, 3));
        List<Code> statements = ids(expander, dimensions, grouped);
        if (barriers) {
            addBarriers(statements, expander, dimensions);
        } else if (product) {
            addProduct(statements, expander, dimensions);
        } else {
            for (int count = expander.pick(List.of(0, 1, 1, 1, 2, 2, 3)); count > 0; count--) {
                statements.add(expander.anyStatement());
            }
        }
        statements.add(product && expander.chance(50) ? expander.statement(Grammar.STORE) : expander.store());
        List<Code> methods = new ArrayList<>(expander.helpers());
        methods.add(0, Code.fixed("void body" + seed + "() {\n#}\n", Code.sequence(statements)));
        return new IndexBody(seed, dimensions, kind < 17, Code.sequence(methods));
    }

    private static List<Code> ids(Expander expander, int dimensions, boolean grouped) {
        List<Code> statements = new ArrayList<>();
        for (int dimension = 0; dimension < dimensions; dimension++) {
            String name = "xyz".substring(dimension, dimension + 1);
            String id = grouped && expander.chance(50) ? ID_BY_GROUP : "getGlobalId(#)";
            statements.add(Code.fixed("int " + name + " = " + id.replace("#", "" + dimension) + ";\n"));
            expander.declare(name);
            if (grouped) {
                expander.declare("getLocalId(" + dimension + ")", "getGroupId(" + dimension + ")");
            }
        }
        statements.add(expander.statement(NUMBERINGS.get(dimensions - 1)));
        statements.add(Code.fixed("int v = i * 7 + 1;\n"));
        expander.declare("i");
        if (expander.chance(25)) {
            statements.add(expander.statement(List.of("if (i `>=,>=,>=,>,==` n`,,, || i < t`) {\nreturn;\n}")));
        }
        return statements;
    }

    private static void addBarriers(List<Code> statements, Expander expander, int dimensions) {
        statements.add(0, expander.statement(List.of(dimensions == 1
                ? "int size = getLocalSize();\nint l = getLocalId();"
                : "int size = getLocalSize(0) * getLocalSize(1) * getLocalSize(2);\n"
                        + "int l = (getLocalId(2) * getLocalSize(1) + getLocalId(1)) * getLocalSize(0)"
                        + " + getLocalId(0);")));
        statements.add(1, expander.statement(List.of("int[] tile = localInts(`tileLength,tileLength,size,256`);")));
        expander.declare("l");
        for (int count = expander.pick(List.of(1, 1, 2)); count > 0; count--) {
            if (expander.chance(60)) {
                statements.add(expander.chance(50) ? expander.statement(Grammar.READ) : expander.anyStatement());
            }
            statements.add(expander.statement(Grammar.BARRIER));
        }
    }

    private static void addProduct(List<Code> statements, Expander expander, int dimensions) {
        statements.add(expander.statement(dimensions == 1 ? List.of("int row = i / w;\nint column = i % w;")
                : List.of("int row = y;\nint column = x;", "int row = x;\nint column = y;")));
        statements.add(Code.fixed("float sum = 0;\n"));
        expander.declare("row", "column");
        for (int count = expander.pick(List.of(1, 1, 1, 2)); count > 0; count--) {
            statements.add(expander.statement(Grammar.PRODUCT));
        }
        statements.add(Code.statement("v += Float.floatToRawIntBits(sum);"));
    }

    IndexBody with(Code otherMethods) {
        return new IndexBody(seed, dimensions, alone, otherMethods);
    }

    /** The identifiers in the text. */
    Set<String> words() {
        return Arrays.stream(methods.toString().split("\\W+")).collect(Collectors.toSet());
    }

    /** Two arrays that some launches make one, or none. Each such pair costs a kernel its own builds. */
    List<Slot> alias() {
        Set<String> words = words();
        List<List<Slot>> pairs = ALIASES.stream()
                .filter(pair -> pair.stream().allMatch(slot -> words.contains(slot.toString()))).toList();
        SplittableRandom random = new SplittableRandom(31 * seed);
        return pairs.isEmpty() || random.nextInt(100) < (alone ? 70 : 40) ? List.of()
                : pairs.get(random.nextInt(pairs.size()));
    }

    boolean looksAtGroup() {
        return words().stream().anyMatch(word -> word.matches("get(Local|Group).*|barrier|localInts"));
    }
}
