package io.merapi.internal.opencl;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;

/**
 * A file in a new folder that only this user may enter, so that no other user, JVM or class loader can meet it. A
 * library needs it only until it is mapped.
 */
final class PrivateCopy implements AutoCloseable {
    private static final String PREFIX = "merapi-native-";
    /** A younger copy may be one that another JVM is about to load. */
    private static final Duration LEFTOVER_AGE = Duration.ofMinutes(10);

    private final Path folder;
    private final Path file;

    PrivateCopy(Path parent, String name) throws IOException {
        folder = Files.createTempDirectory(parent, PREFIX).toAbsolutePath();
        file = folder.resolve(name);
    }

    Path file() {
        return file;
    }

    void write(byte[] contents) throws IOException {
        Files.write(file, contents, StandardOpenOption.CREATE_NEW);
    }

    /** False on a file system that is mounted noexec. */
    boolean mayRun() {
        return file.toFile().setExecutable(true) && Files.isExecutable(file);
    }

    /** Windows will not delete a library in use, not even at exit. There, each JVM clears up after earlier ones. */
    @Override
    public void close() {
        if (!delete(folder)) {
            deleteLeftovers();
        }
    }

    private boolean delete(Path copyFolder) {
        try {
            Files.deleteIfExists(copyFolder.resolve(file.getFileName()));
            Files.deleteIfExists(copyFolder);
            return true;
        } catch (IOException inUse) {
            return false;
        }
    }

    private void deleteLeftovers() {
        try (DirectoryStream<Path> others = Files.newDirectoryStream(folder.getParent(), PREFIX + "*")) {
            for (Path other : others) {
                if (isLeftover(other)) {
                    delete(other);
                }
            }
        } catch (IOException | DirectoryIteratorException ignored) {
            // They cost only space, and the next JVM tries again.
        }
    }

    private boolean isLeftover(Path other) {
        try {
            BasicFileAttributes facts = Files.readAttributes(other, BasicFileAttributes.class,
                    LinkOption.NOFOLLOW_LINKS);
            return facts.isDirectory() && !facts.isOther()
                    && facts.lastModifiedTime().toInstant().isBefore(Instant.now().minus(LEFTOVER_AGE))
                    && Files.getOwner(other, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(folder));
        } catch (IOException gone) {
            return false;
        }
    }
}
