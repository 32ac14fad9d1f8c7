package io.merapi.language.random;

import java.time.Instant;
import java.util.function.Predicate;

/** Makes a body smaller for as long as it still shows a fault. */
final class Shrinker {
    private Shrinker() {
    }

    /** Tries large cuts before small ones, until none holds or the time is up. */
    static Code shrink(Code methods, Predicate<Code> showsFault, Instant deadline) {
        Code smallest = methods;
        for (int least : new int[] {12, 1, 1}) {
            int index = 1;
            while (index < smallest.size() && Instant.now().isBefore(deadline)) {
                Code before = smallest;
                smallest = before.reductionsAt(index).stream()
                        .filter(code -> before.size() - code.size() >= least - 1)
                        .filter(showsFault).findFirst().orElse(before);
                index += smallest == before ? 1 : 0;
            }
        }
        return smallest;
    }
}
