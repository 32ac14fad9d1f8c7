package io.merapi.language.random;

import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.Collectors;

/** What a run has exercised. Thread-safe. */
public final class Counts {
    /** All after {@link #LAUNCHES} count launches. One that throws or is refused counts for nothing else. */
    public enum Event {
        BODIES, BODIES_WITHOUT_A_LAUNCH, LAUNCHES, THREW, ALIASED, WHOLLY_PROVED, MERGED, SLICED, SKIPPED_AN_UPLOAD,
        STREAMED, SPLIT, REFUSED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    private final AtomicLongArray counts = new AtomicLongArray(Event.values().length);

    public void add(Event event) {
        counts.incrementAndGet(event.ordinal());
    }

    public long of(Event event) {
        return counts.get(event.ordinal());
    }

    /** As one word, for another process. */
    String encode() {
        return Arrays.stream(Event.values()).map(event -> String.valueOf(of(event))).collect(Collectors.joining(","));
    }

    void addEncoded(String word) {
        String[] numbers = word.split(",");
        for (int index = 0; index < numbers.length; index++) {
            counts.addAndGet(index, Long.parseLong(numbers[index]));
        }
    }

    @Override
    public String toString() {
        return Arrays.stream(Event.values()).filter(event -> of(event) > 0).map(event -> of(event) + " " + event)
                .collect(Collectors.joining(", "));
    }
}
