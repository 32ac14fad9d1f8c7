package io.merapi.internal.opencl;

import io.merapi.internal.diagnostics.Log;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Loads the native library out of the jar, through the first folder that allows it. */
final class NativeLibrary {
    private static final String FOLDER_PROPERTY = "merapi.tmpdir";
    private static final String ADVICE = "name a writable folder that allows programs with -D" + FOLDER_PROPERTY;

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
            return loadThroughAnyFolder(name, bytes.readAllBytes());
        } catch (IOException e) {
            return Optional.of("the native library cannot be read from the jar (" + e + ")");
        } catch (IllegalCallerException | SecurityException e) {
            Module module = NativeLibrary.class.getModule();
            return Optional.of("the JVM forbids loading the native library (" + e.getMessage()
                    + "); allow it with --enable-native-access="
                    + (module.isNamed() ? module.getName() : "ALL-UNNAMED"));
        }
    }

    private static Optional<String> loadThroughAnyFolder(String name, byte[] library) {
        List<String> refusals = new ArrayList<>();
        String linkError = null;
        for (String folder : folders()) {
            try (PrivateCopy copy = new PrivateCopy(Path.of(folder), name)) {
                copy.write(library);
                try {
                    System.load(copy.file().toString());
                } catch (UnsatisfiedLinkError e) {
                    // A security policy can also forbid a folder, so the others are still worth trying.
                    if (copy.mayRun()) {
                        linkError = e.getMessage();
                    }
                    refusals.add(folder + (copy.mayRun() ? " did not serve" : " is mounted noexec"));
                    continue;
                }
            } catch (IOException | InvalidPathException e) {
                refusals.add(folder + " cannot be written (" + e + ")");
                continue;
            }
            if (!refusals.isEmpty()) {
                Log.warn("The native library was loaded through " + folder + ", because " + String.join(", ", refusals)
                        + ". To choose, " + ADVICE);
            }
            return Optional.empty();
        }
        return Optional.of(linkError != null
                ? "the native library does not load (" + linkError + "); if the folder is to blame, " + ADVICE
                : "the native library cannot be unpacked: " + String.join(", ", refusals) + "; " + ADVICE);
    }

    /** A folder that the user names is the only one. */
    private static Set<String> folders() {
        String named = System.getProperty(FOLDER_PROPERTY, "");
        if (!named.isBlank()) {
            return Set.of(named);
        }
        Set<String> folders = new LinkedHashSet<>();
        folders.add(System.getProperty("java.io.tmpdir"));
        folders.add(System.getenv(platform().startsWith("windows") ? "LOCALAPPDATA" : "XDG_RUNTIME_DIR"));
        folders.add(System.getProperty("user.home"));
        // The JVM says "?" for a user without a home.
        folders.removeAll(Arrays.asList(null, "", "?"));
        return folders;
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
