package io.merapi.internal.opencl;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;

/**
 * Loads the native library out of the jar. Each load has a private copy in a folder of its own, so that neither
 * other JVMs nor other class loaders can meet it, and the copy is deleted as soon as it is mapped.
 */
final class NativeLibrary {
    private static final String FOLDER_PROPERTY = "merapi.tmpdir";

    private NativeLibrary() {
    }

    /** Returns why the library cannot be loaded, or nothing once it is. Only the first call tries. */
    static Optional<String> problem() {
        return Loaded.PROBLEM;
    }

    private static Optional<String> load() {
        String name = System.mapLibraryName("merapi");
        try (InputStream bytes = NativeLibrary.class.getResourceAsStream(
                "/io/merapi/native/" + platform() + "/" + name)) {
            if (bytes == null) {
                return Optional.of("this jar has no native library for " + platform());
            }
            loadCopy(bytes, name);
            return Optional.empty();
        } catch (IOException | InvalidPathException e) {
            return Optional.of("the native library cannot be unpacked (" + e + "); name a writable folder with -D"
                    + FOLDER_PROPERTY);
        } catch (UnsatisfiedLinkError e) {
            return Optional.of("the native library does not load (" + e.getMessage()
                    + "); if the temporary folder is mounted noexec, name another with -D" + FOLDER_PROPERTY);
        } catch (IllegalCallerException | SecurityException e) {
            Module module = NativeLibrary.class.getModule();
            return Optional.of("the JVM forbids loading the native library (" + e.getMessage()
                    + "); allow it with --enable-native-access="
                    + (module.isNamed() ? module.getName() : "ALL-UNNAMED"));
        }
    }

    private static void loadCopy(InputStream bytes, String name) throws IOException {
        Path parent = Path.of(System.getProperty(FOLDER_PROPERTY, System.getProperty("java.io.tmpdir")));
        Path folder = Files.createTempDirectory(parent, "merapi").toAbsolutePath();
        Path copy = folder.resolve(name);
        try {
            Files.copy(bytes, copy);
            System.load(copy.toString());
        } finally {
            // Windows will not delete a loaded library. Deletions at exit run in reverse order.
            if (!(copy.toFile().delete() & folder.toFile().delete())) {
                folder.toFile().deleteOnExit();
                copy.toFile().deleteOnExit();
            }
        }
    }

    private static String platform() {
        String os = System.getProperty("os.name").toLowerCase(Locale.ROOT).replace(" ", "");
        String arch = System.getProperty("os.arch").toLowerCase(Locale.ROOT);
        if (os.startsWith("windows")) {
            os = "windows";
        } else if (os.startsWith("mac")) {
            os = "macos";
        }
        return os + "-" + ("amd64".equals(arch) ? "x86_64" : arch);
    }

    private static final class Loaded {
        static final Optional<String> PROBLEM = load();
    }
}
