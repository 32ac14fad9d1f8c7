package io.merapi.drivers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Steers the driver in {@code tests/c/drivers/faulty}, whose header lists the orders and counts.
 *
 * <p>A test {@linkplain #install installs} a copy and starts a child JVM with {@code ChildJvm.drivers(copy)}, which
 * goes through the loader, or with {@code -Dmerapi.opencl.library=copy}, which does not. The child may
 * {@linkplain #attach attach} to the copy, and then give orders between launches.
 */
public final class FaultyDriver {
    private FaultyDriver() {
    }

    /** Copies the driver to a file, with the orders that it reads as it loads, and returns the file's path. */
    public static String install(Path file, String orders) throws IOException {
        Path dist = Path.of(System.getProperty("merapi.test.dist"));
        Files.copy(dist.resolveSibling("c-tests/drivers/libfaulty_driver.so"), file);
        Files.writeString(Path.of(file + ".orders"), orders);
        return file.toString();
    }

    /** Makes the other methods steer this copy. A JVM can attach to only one. */
    public static void attach(String file) {
        Runtime.getRuntime().load(file);
    }

    public static void tell(String orders) {
        if (!nativeTell(orders)) {
            throw new IllegalArgumentException("the faulty driver does not understand: " + orders);
        }
    }

    public static long count(String name) {
        long count = nativeCount(name);
        if (count < 0) {
            throw new IllegalArgumentException("the faulty driver does not count " + name);
        }
        return count;
    }

    /** Returns the function that a fault met first since the last resume. */
    public static Optional<String> firstFault() {
        return Optional.ofNullable(nativeFirstFault());
    }

    private static native boolean nativeTell(String orders);

    private static native long nativeCount(String name);

    private static native String nativeFirstFault();
}
