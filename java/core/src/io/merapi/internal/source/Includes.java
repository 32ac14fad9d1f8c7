package io.merapi.internal.source;

import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes {@code #include} work as it does in C, although a driver sees only text and caches by it. */
public final class Includes {
    private static final Pattern QUOTED = Pattern.compile("(?m)^([ \\t]*#[ \\t]*include[ \\t]*)\"([^\"\\n]+)\"");
    private static final Pattern ANY = Pattern.compile("#[ \\t]*include|(^|\\s)-include");

    private Includes() {
    }

    /** Spells out the paths of headers beside the file. The option -I would fail for a folder with a space. */
    public static SourceText beside(Path file, SourceText source) {
        if (file.getFileSystem() != FileSystems.getDefault()) {
            return source;
        }
        return new SourceText(source.name(), QUOTED.matcher(source.text()).replaceAll(found ->
                Matcher.quoteReplacement(found.group(1) + '"' + locate(file, found.group(2)) + '"')));
    }

    /** Returns a last line. If headers are read, it is one that no cache has seen, since they may have changed. */
    static String freshEnding(SourceText source, String options) {
        boolean readsHeaders = ANY.matcher(source.text()).find() || ANY.matcher(options).find();
        return readsHeaders ? "\n// " + UUID.randomUUID() + "\n" : "\n";
    }

    private static String locate(Path file, String header) {
        try {
            Path sibling = file.toAbsolutePath().resolveSibling(header);
            return Files.isRegularFile(sibling) ? sibling.toString() : header;
        } catch (InvalidPathException forTheCompilerToReport) {
            return header;
        }
    }
}
