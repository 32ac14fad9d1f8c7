package io.merapi.internal.source;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A type of OpenCL C, as far as Java can match it.
 *
 * @param carriers the primitive types that may hold it or its lanes; empty if any may, as for a struct
 * @param bytes its size, or 1 if that is unknown
 */
record ElementType(Set<Class<?>> carriers, long bytes, boolean isScalar) {
    static final ElementType UNKNOWN = new ElementType(Set.of(), 1, false);

    private static final Pattern NAME = Pattern.compile("(?:unsigned |signed |u)?([a-z]+)(2|3|4|8|16)?");
    private static final Map<String, ElementType> SCALARS = Map.of("bool", scalar(1, boolean.class),
            "char", scalar(1, byte.class, boolean.class), "short", scalar(2, short.class, char.class),
            "half", scalar(2, short.class), "int", scalar(4, int.class), "long", scalar(8, long.class),
            "float", scalar(4, float.class), "double", scalar(8, double.class));
    private static final Map<Long, String> INTEGERS = Map.of(1L, "char", 2L, "short", 4L, "int", 8L, "long");
    private static final Map<Long, String> FLOATS = Map.of(2L, "half", 4L, "float", 8L, "double");

    private static ElementType scalar(int bytes, Class<?>... carriers) {
        return new ElementType(Set.of(carriers), bytes, true);
    }

    /** Returns nothing for a type that the program defines. */
    static Optional<ElementType> builtIn(String name) {
        if (name.matches("void|sampler_t|image\\w+_t")) {
            return Optional.of(UNKNOWN);
        }
        Matcher parts = NAME.matcher(name);
        ElementType lane = parts.matches() ? SCALARS.get(parts.group(1)) : null;
        if (lane == null || parts.group(2) == null) {
            return Optional.ofNullable(lane);
        }
        int lanes = Integer.parseInt(parts.group(2));
        return Optional.of(new ElementType(lane.carriers, lane.bytes * (lanes == 3 ? 4 : lanes), false));
    }

    /** Returns a type that the program defines. */
    static ElementType measured(long bytes, boolean isInteger, boolean isFloat) {
        String name = isInteger ? INTEGERS.get(bytes) : isFloat ? FLOATS.get(bytes) : null;
        return name != null ? SCALARS.get(name) : new ElementType(Set.of(), Math.max(1, bytes), false);
    }
}
