package io.merapi.language.random;

import java.util.Map;
import java.util.Optional;

/** A kind of random body, and the way to compare it with plain Java. */
public interface Family {
    /** The methods of a seed's body. */
    Code generate(long seed);

    /** Checks the bodies of consecutive seeds, and describes those that differ. */
    Map<Long, String> check(long first, int count, Counts counts);

    /**
     * Checks one body alone, with other methods in place of its own.
     *
     * @throws IllegalArgumentException if they do not compile
     */
    Optional<String> differenceOf(long seed, Code methods);

    /** The kernel class of that body. */
    String source(long seed, Code methods);
}
