package io.merapi.internal.diagnostics;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;

/**
 * A JSON document that ends in a growing array. One write adds to it and closes the brackets again, so it is complete
 * whenever the process ends. It writes to no channel, since an interrupt would close that.
 */
final class JsonArrayFile {
    private static final String END = "\n]}\n";

    private final RandomAccessFile file;
    private long endPosition;

    /** Replaces the file's contents. {@code start} opens an object, and an array with its first element. */
    JsonArrayFile(String path, String start) throws IOException {
        file = new RandomAccessFile(path, "rw");
        try {
            if (isInUse()) {
                throw new IOException("another process or class loader is writing it");
            }
            file.setLength(0);
            append(start);
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }

    /** Returns a JSON string, in ASCII. Half a surrogate pair becomes U+FFFD, since some readers refuse it. */
    static String quote(String text) {
        StringBuilder quoted = new StringBuilder(text.length() + 2).append('"');
        for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
            int point = text.codePointAt(i);
            if (point >= ' ' && point <= '~') {
                quoted.append(point == '"' || point == '\\' ? "\\" : "").append((char) point);
                continue;
            }
            for (char unit : Character.toChars(Character.getType(point) == Character.SURROGATE ? 0xfffd : point)) {
                quoted.append("\\u").append(Integer.toHexString(0x10000 | unit), 1, 5);
            }
        }
        return quoted.append('"').toString();
    }

    /** Adds ASCII elements, each of which starts with a comma. After a failure the file is closed, as it was before. */
    void append(CharSequence elements) throws IOException {
        try {
            write(elements + END);
            endPosition += elements.length();
        } catch (IOException e) {
            try (file) {
                file.setLength(endPosition);
                write(END);
            } catch (IOException again) {
                e.addSuppressed(again);
            }
            throw e;
        }
    }

    private void write(String text) throws IOException {
        file.seek(endPosition);
        file.write(text.getBytes(StandardCharsets.US_ASCII));
    }

    private boolean isInUse() {
        try {
            return file.getChannel().tryLock() == null;
        } catch (OverlappingFileLockException e) {
            return true;
        } catch (IOException withoutLocks) {
            return false;
        }
    }
}
