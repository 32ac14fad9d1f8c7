package io.merapi.language.random;

import java.util.ArrayList;
import java.util.List;

/**
 * Source text as a tree, so that it can be shrunk.
 *
 * @param simplest what may stand in its place, or null; two nodes with the same may stand in each other's
 * @param template the text, with a {@code #} for each child
 */
public record Code(String simplest, String template, List<Code> children) {
    static Code expression(Type type, String template, Code... children) {
        return new Code(type.simplest(), template, List.of(children));
    }

    /** Text that stays, though its children may shrink. */
    public static Code fixed(String template, Code... children) {
        return new Code(null, template, List.of(children));
    }

    public static Code statement(String template, Code... children) {
        return new Code("", template + "\n", List.of(children));
    }

    public static Code sequence(List<Code> statements) {
        return new Code("", "#".repeat(statements.size()), List.copyOf(statements));
    }

    /** The number of nodes. They are numbered in preorder. */
    int size() {
        return 1 + children.stream().mapToInt(Code::size).sum();
    }

    /** The trees in which node {@code index} is replaced by something smaller. Not all of them compile. */
    List<Code> reductionsAt(int index) {
        List<Code> reductions = new ArrayList<>();
        if (index == 0) {
            if (simplest != null && !toString().equals(simplest)) {
                reductions.add(new Code(simplest, simplest, List.of()));
            }
            if (simplest != null && !template.matches("#*")) {
                children.stream().filter(child -> simplest.equals(child.simplest)).forEach(reductions::add);
            }
            return reductions;
        }
        int child = 0;
        int rest = index - 1;
        while (rest >= children.get(child).size()) {
            rest -= children.get(child++).size();
        }
        for (Code reduced : children.get(child).reductionsAt(rest)) {
            List<Code> changed = new ArrayList<>(children);
            changed.set(child, reduced);
            reductions.add(new Code(simplest, template, changed));
        }
        return reductions;
    }

    /** The text with each line indented by the braces around it. */
    public String indented(int level) {
        StringBuilder text = new StringBuilder();
        int depth = level;
        for (String line : toString().lines().toList()) {
            depth -= line.startsWith("}") ? 1 : 0;
            text.append("    ".repeat(depth)).append(line).append('\n');
            depth += line.endsWith("{") ? 1 : 0;
        }
        return text.toString();
    }

    @Override
    public String toString() {
        String[] pieces = template.split("#", -1);
        StringBuilder text = new StringBuilder(pieces[0]);
        for (int k = 0; k < children.size(); k++) {
            text.append(children.get(k)).append(pieces[k + 1]);
        }
        return text.toString();
    }
}
