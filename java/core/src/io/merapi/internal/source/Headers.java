package io.merapi.internal.source;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Pastes the headers that lie beside a file into its text. Drivers differ in the paths and encodings that they can
 * read, and cache a program by its text alone. All else, conditions included, is left to the driver.
 */
public final class Headers {
    private static final int MOST_DEPTH = 64;
    private static final int MOST_LINES = 1 << 20;
    private static final Pattern LITERAL_OR_COMMENT =
            Pattern.compile("\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|'(?:[^'\\\\\\n]|\\\\.)'|(//[^\\n]*|/\\*(?s:.*?)\\*/)");
    private static final Pattern DIRECTIVE = Pattern.compile("\\s*#\\s*(\\w+)\\s*(\"[^\"]+\"|\\w*)");

    private final List<String> lines = new ArrayList<>();
    private final List<String> places = new ArrayList<>();
    private final Map<Path, String> onceMacros = new HashMap<>();
    /** A header whose guard is among these is pasted each time. */
    private final Set<String> undefined = new HashSet<>();
    /** For each open branch of a condition, the guarded headers that are sure to have been read in it. */
    private final Deque<Set<Path>> seen = new ArrayDeque<>(List.of(new HashSet<>()));

    /** The word is empty for a line that is no directive. */
    private record Line(String text, boolean isBlank, String word, String operand, int start, int end) {
        static Line of(String text, String code) {
            Matcher found = DIRECTIVE.matcher(code);
            return found.lookingAt()
                    ? new Line(text, false, found.group(1), found.group(2), code.indexOf('#'), found.end())
                    : new Line(text, code.isBlank(), "", "", 0, 0);
        }

        boolean isOnce() {
            return word.equals("pragma") && operand.equals("once");
        }
    }

    private Headers() {
    }

    /** Returns the text of this file with its headers as they are now. */
    public static SourceText paste(Path file, SourceText source) {
        Headers headers = new Headers();
        headers.add(file.toAbsolutePath(), source, 0);
        return new SourceText(source.name(), String.join("\n", headers.lines), headers.places);
    }

    private void add(Path file, SourceText source, int depth) {
        List<Line> parsed = parse(source.text());
        boolean isOnce = parsed.stream().anyMatch(Line::isOnce);
        Optional<String> guard = guardOf(parsed);
        if (isOnce || guard.isPresent() && !undefined.contains(guard.get())) {
            if (seen.stream().anyMatch(branch -> branch.contains(file))) {
                return;
            }
            seen.element().add(file);
        }
        if (isOnce) {
            String macro = onceMacros.computeIfAbsent(file, unused -> "MERAPI_ONCE_" + onceMacros.size());
            emit("#ifndef " + macro, source, 0);
            emit("#define " + macro, source, 0);
        }
        int open = 0;
        for (int i = 0; i < parsed.size(); i++) {
            Line line = parsed.get(i);
            Optional<Path> header = find(file, line);
            if (header.isEmpty() && !line.isOnce()) {
                emit(line.text(), source, i);
                open = follow(line.word(), open, guard.isPresent() ? 1 : 0);
                if (line.word().equals("undef")) {
                    undefined.add(line.operand());
                }
                continue;
            }
            emit(line.text().substring(0, line.start()), source, i);
            if (header.isPresent() && depth == MOST_DEPTH) {
                emit("#error includes are nested too deeply", source, i);
            } else {
                header.ifPresent(path -> add(path, read(path), depth + 1));
            }
            emit(line.text().substring(line.end()), source, i);
        }
        if (isOnce) {
            emit("#endif", source, parsed.size() - 1);
        }
    }

    /** Returns how many of the file's conditions are open after this directive. Its guard is no branch. */
    private int follow(String word, int open, int openGuards) {
        int after = Math.max(0, open + nesting(word));
        if (after > open && after > openGuards) {
            seen.push(new HashSet<>());
        } else if (after < open && open > openGuards) {
            seen.pop();
        } else if (word.startsWith("el") && open > openGuards) {
            seen.element().clear();
        }
        return after;
    }

    private void emit(String line, SourceText source, int index) {
        if (lines.size() == MOST_LINES) {
            throw new IllegalArgumentException(source.name() + " makes the source longer than " + MOST_LINES
                    + " lines; a header that is included again and again needs a guard");
        }
        lines.add(line);
        places.add(source.name() + ":" + (index + 1));
    }

    private static int nesting(String word) {
        return word.startsWith("if") ? 1 : word.equals("endif") ? -1 : 0;
    }

    private static Optional<String> guardOf(List<Line> parsed) {
        List<Line> code = parsed.stream().filter(line -> !line.isBlank()).toList();
        if (code.size() < 3 || !code.get(0).word().equals("ifndef") || !code.get(1).word().equals("define")
                || !code.get(0).operand().equals(code.get(1).operand())) {
            return Optional.empty();
        }
        int open = 0;
        for (Line line : code.subList(0, code.size() - 1)) {
            open += nesting(line.word());
            if (open == 0 || open == 1 && line.word().startsWith("el")) {
                return Optional.empty();
            }
        }
        return Optional.of(code.get(0).operand());
    }

    private static List<Line> parse(String text) {
        String[] texts = text.split("\n", -1);
        String[] codes = LITERAL_OR_COMMENT.matcher(text).replaceAll(found -> found.group(1) == null ? "$0"
                : blanked(found.group())).split("\n", -1);
        List<Line> parsed = new ArrayList<>();
        for (int i = 0; i < texts.length; i++) {
            parsed.add(Line.of(texts[i], codes[i]));
        }
        return parsed;
    }

    private static String blanked(String comment) {
        StringBuilder blanks = new StringBuilder();
        comment.chars().forEach(unit -> blanks.append(unit == '\n' ? '\n' : ' '));
        return blanks.toString();
    }

    private static Optional<Path> find(Path file, Line line) {
        if (!line.word().equals("include") || !line.operand().startsWith("\"")) {
            return Optional.empty();
        }
        try {
            Path sibling = file.resolveSibling(line.operand().replace("\"", ""));
            return Files.isRegularFile(sibling) ? Optional.of(sibling.toRealPath()) : Optional.empty();
        } catch (InvalidPathException | IOException forTheCompilerToReport) {
            return Optional.empty();
        }
    }

    private static SourceText read(Path header) {
        try {
            return SourceText.decode(String.valueOf(header.getFileName()), Files.readAllBytes(header));
        } catch (IOException e) {
            throw new UncheckedIOException("the header " + header + " cannot be read", e);
        }
    }
}
