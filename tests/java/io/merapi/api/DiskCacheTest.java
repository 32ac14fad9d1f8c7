package io.merapi.api;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import io.merapi.Kernel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real driver's binaries, from one process to the next. */
class DiskCacheTest {
    private static final FileTime LONG_AGO = FileTime.fromMillis(0);

    @TempDir
    Path folder;

    static final class Squares {
        public static void main(String[] arguments) {
            int[] squares = new int[4];
            new Kernel() {
                @Override
                public void run() {
                    squares[getGlobalId()] = getGlobalId() * getGlobalId();
                }
            }.execute(squares.length);
            System.out.println(Arrays.toString(squares));
        }
    }

    @Test
    void theNextProcessLoadsTheProgramUnlessItIsDamaged() throws Exception {
        assertEquals(List.of(), errorsOf(jvm().environment("XDG_CACHE_HOME", folder.toString())));
        Path cache = folder.resolve("merapi");
        Path entry = entriesOf(cache).get(0);
        Object file = identityOf(entry);

        Files.setLastModifiedTime(entry, LONG_AGO);
        assertEquals(List.of(), errorsOf(jvm().option("-Dmerapi.cache=" + cache)));
        assertNotEquals(LONG_AGO, Files.getLastModifiedTime(entry), "the entry was not read");
        assertEquals(file, identityOf(entry), "the program was built again");

        byte[] bytes = Files.readAllBytes(entry);
        Arrays.fill(bytes, bytes.length * 3 / 4, bytes.length, (byte) -1);
        Files.write(entry, bytes);
        assertEquals(List.of(), errorsOf(jvm().option("-Dmerapi.cache=" + cache)));
        assertNotEquals(file, identityOf(entry), "the damaged entry was not replaced");
        assertEquals(List.of(entry), entriesOf(cache));
    }

    @Test
    void aFolderThatOthersCanWriteIsRefusedWithAWarning() throws Exception {
        Path open = Files.createDirectory(folder.resolve("open"));
        Files.setPosixFilePermissions(open, PosixFilePermissions.fromString("rwxrwxrwx"));
        assertEquals(List.of("io.merapi: Programs are not cached in -Dmerapi.cache: other users may write to " + open),
                errorsOf(jvm().option("-Dmerapi.cache=" + open)));
        assertEquals(List.of(), entriesOf(open));
    }

    private ChildJvm jvm() {
        return new ChildJvm(folder).option("-Dmerapi.fallback=never");
    }

    private static List<String> errorsOf(ChildJvm jvm) throws IOException, InterruptedException {
        ChildJvm.Result result = jvm.run(Squares.class).succeeded();
        assertEquals("[0, 1, 4, 9]", result.out().strip());
        return result.errorLines();
    }

    private static List<Path> entriesOf(Path cache) throws IOException {
        try (Stream<Path> entries = Files.list(cache)) {
            return entries.toList();
        }
    }

    private static Object identityOf(Path file) throws IOException {
        return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
    }
}
