package io.merapi.spark;

import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;

/** A folder in which processes leave notes and wait for each other's. */
record Board(File folder) implements Serializable {
    private static final Duration PATIENCE = Duration.ofMinutes(4);

    static Board create() throws IOException {
        return new Board(Files.createTempDirectory("board").toFile());
    }

    void post(String note) throws IOException {
        Files.write(new File(folder, note).toPath(), new byte[0]);
    }

    /** Waits until that many notes start with the prefix, and returns the rest of each. */
    List<String> await(int count, String prefix) throws InterruptedException, TimeoutException {
        long start = System.nanoTime();
        while (System.nanoTime() - start < PATIENCE.toNanos()) {
            List<String> notes = List.of(folder.list((parent, name) -> name.startsWith(prefix)));
            if (notes.size() >= count) {
                return notes.stream().map(note -> note.substring(prefix.length())).toList();
            }
            Thread.sleep(20);
        }
        throw new TimeoutException("fewer than " + count + " notes start with " + prefix);
    }
}
