package io.merapi.internal.source;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The user's OpenCL C, with plain line ends and no byte-order mark, under the name that messages give it.
 *
 * @param places the file and number of each line, if it was put together from files
 */
public record SourceText(String name, String text, List<String> places) {
    private static final String MARK = "\uFEFF";
    /** What drivers call the source in their logs. Not all obey {@code #line}, which would then shift the numbers. */
    private static final Pattern DRIVERS_NAME = Pattern.compile("(?<=^|[\\s=])(<(kernel|source|stdin|program source)>"
            + "|input\\.cl|[^\\s=]*[/\\\\](tempfile[^\\s/]*\\.cl|OCL\\w+\\.cl|CompileSource))(?=:\\d)");

    /** Cleans the text, in which joined files leave marks anywhere. A compiler would stop at a NUL in silence. */
    public SourceText {
        text = text.replace(MARK, "").replaceAll("\r\n?", "\n");
        if (text.indexOf(0) >= 0) {
            throw new IllegalArgumentException(name + " contains NUL characters; save it as text in UTF-8");
        }
    }

    /** The text of one file. */
    public SourceText(String name, String text) {
        this(name, text, List.of());
    }

    /** Reads UTF-8, or UTF-16 if its byte-order mark says so. */
    public static SourceText decode(String name, byte[] bytes) {
        boolean wide = bytes.length >= 2 && (bytes[0] ^ bytes[1]) == 1 && (bytes[0] & 0xFE) == 0xFE;
        return new SourceText(name, new String(bytes, wide ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8));
    }

    /** Puts this name into a build log, and shows each line that it names unless the compiler has. */
    String annotate(String log) {
        List<String> lines = text.lines().toList();
        List<String> logged = DRIVERS_NAME.matcher(log).replaceAll(Matcher.quoteReplacement(name)).lines().toList();
        Pattern place = Pattern.compile("(?<![\\w.])" + Pattern.quote(name) + ":(\\d{1,9}):");
        StringBuilder annotated = new StringBuilder();
        for (int i = 0; i < logged.size(); i++) {
            Matcher found = place.matcher(logged.get(i));
            int number = found.find() ? Integer.parseInt(found.group(1)) : 0;
            String origin = number >= 1 && number <= places.size() ? places.get(number - 1) : name + ":" + number;
            annotated.append(number == 0 ? logged.get(i) : found.replaceFirst(Matcher.quoteReplacement(origin + ":")))
                    .append('\n');
            String line = number >= 1 && number <= lines.size() ? lines.get(number - 1).strip() : "";
            if (!line.isEmpty() && !(i + 1 < logged.size() && logged.get(i + 1).contains(line))) {
                annotated.append("    ").append(origin.substring(origin.lastIndexOf(':') + 1)).append(" | ")
                        .append(line).append('\n');
            }
        }
        return annotated.toString().stripTrailing();
    }
}
