package io.merapi.samples.parallel;

import java.util.Locale;

/** What the samples share: their one argument, and their verdict. */
final class Console {
    private Console() {
    }

    /** Returns the only argument, or the usual value if there is none. */
    static int argument(String[] arguments, String name, int usual, int least, int most) {
        if (arguments.length == 0) {
            return usual;
        }
        int value = arguments.length == 1 && arguments[0].matches("\\d{1,9}") ? Integer.parseInt(arguments[0]) : -1;
        if (value < least || value > most) {
            quit("the one argument is " + name + ", from " + least + " to " + most + "; got "
                    + String.join(" ", arguments));
        }
        return value;
    }

    static void print(String label, String format, Object... values) {
        System.out.printf("%-8s%s%n", label + ":", String.format(Locale.ROOT, format, values));
    }

    /** Prints the claim if it holds, and ends the program if not. */
    static void check(boolean holds, String claim) {
        if (!holds) {
            quit("it is not true that " + claim);
        }
        print("Check", "%s", claim);
    }

    static void quit(String message) {
        System.err.println("sample: " + message);
        System.exit(1);
    }
}
