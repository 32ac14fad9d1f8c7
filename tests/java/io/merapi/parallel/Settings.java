package io.merapi.parallel;

import java.util.function.Supplier;

/** Sets a system property for a while. */
final class Settings {
    private Settings() {
    }

    static <T> T with(String name, String value, Supplier<T> action) {
        String previous = System.setProperty(name, value);
        try {
            return action.get();
        } finally {
            if (previous == null) {
                System.clearProperty(name);
            } else {
                System.setProperty(name, previous);
            }
        }
    }

    static void during(String name, String value, Runnable action) {
        with(name, value, () -> {
            action.run();
            return null;
        });
    }
}
