package io.merapi.language.random.indices;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;

/** The text of kernel classes, and of their traced twin. The field {@code selected} says which body runs. */
final class Sources {
    private static final String HELPERS = """

                static boolean inside(int index, int length) {
                    return index >= 0 && index < length;
                }

                static int clamp(int value, int low, int high) {
                    return value < low ? low : value > high ? high : value;
                }

                static int scramble(int value, int salt) {
                    int hash = salt;
            """ + "        hash = (hash ^ hash >>> 5) * 33 + value;\n".repeat(9) + """
                    return value + (hash & 1);
                }
            """;

    private Sources() {
    }

    static String kernel(String name, List<IndexBody> bodies) {
        return type(name, "io.merapi.Kernel", bodies, methods(bodies));
    }

    static String twin(String name, List<IndexBody> bodies) {
        String methods = withCallsForBrackets(methods(bodies))
                .replaceAll("(?m)^( *)get(\\(.*)\\) = (.*);$", "$1set$2, $3);")
                .replaceAll("Atomics\\.(\\w+)\\(", "atomic(\"$1\", ")
                .replaceAll("(?m)^ *(for|while|do) .*\\{$", "$0 step();");
        return type(name, Trace.class.getName(), bodies, methods);
    }

    private static String methods(List<IndexBody> bodies) {
        return bodies.stream().map(body -> "\n" + body.methods().indented(1)).collect(Collectors.joining());
    }

    private static String type(String name, String base, List<IndexBody> bodies, String methods) {
        StringBuilder text = new StringBuilder("public static class " + name + " extends " + base + " {\n");
        text.append("    public long selected, wide;\n    public int tileLength, ")
                .append(String.join(", ", Arguments.INTS)).append(";\n    public int ")
                .append(Arrays.stream(Slot.values()).map(Slot::offset).collect(Collectors.joining(", "))).append(";\n");
        text.append("    public byte tiny;\n    public char letter;\n    public boolean flag;\n");
        Arrays.stream(Slot.values()).filter(Slot::isField)
                .forEach(slot -> text.append("    public " + slot.element().getSimpleName() + "[] " + slot + ";\n"));
        if (bodies.size() == 1) { // items are not merged across a call
            return text + methods.replaceFirst("void body\\d+", "public void run") + HELPERS + "}\n";
        }
        text.append("\n    public void run() {\n");
        for (IndexBody body : bodies) {
            text.append("        if (selected == " + body.seed() + "L) body" + body.seed() + "();\n");
        }
        return text + "    }\n" + methods + HELPERS + "}\n";
    }

    /** Turns {@code rows[a[i]][j]} into {@code get(get(rows, get(a, i)), j)}. Leaves types and {@code new} alone. */
    private static String withCallsForBrackets(String source) {
        StringBuilder text = new StringBuilder();
        Deque<Integer> starts = new ArrayDeque<>();
        int operand = 0;
        for (char c : source.toCharArray()) {
            if (c == '[') {
                boolean indexes = !text.substring(operand).matches("int|float");
                starts.push(indexes ? operand : -1);
                text.insert(operand, indexes ? "get(" : "").append(indexes ? ", " : "[");
                operand = text.length();
            } else if (c == ']') {
                text.append(starts.peek() < 0 ? ']' : ')');
                operand = Math.max(0, starts.pop());
            } else {
                text.append(c);
                operand = Character.isJavaIdentifierPart(c) ? operand : text.length();
            }
        }
        return text.toString();
    }
}
