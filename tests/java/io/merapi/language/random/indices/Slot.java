package io.merapi.language.random.indices;

import java.util.List;
import java.util.Locale;

/** An array that a body may use. Its accesses add a field, the offset, by which a launch can move them all. */
enum Slot {
    A(int.class), B(int.class), E(float.class), F(float.class), SHORTS(short.class),
    /** Small numbers, for gathers and the bounds of loops. */
    IDX(int.class),
    OUT(int.class), AUX(int.class), G(float.class), BYTES(byte.class), LONGS(long.class),
    /** Updated atomically. */
    COUNTS(int.class),
    ROWS(float[].class),
    /** Each element of {@link #ROWS}. */
    ROW(float.class),
    /** The group's local array. */
    TILE(int.class);

    static final List<Slot> INPUTS = List.of(A, A, B, F, SHORTS);
    static final List<Slot> OUTPUTS = List.of(OUT, AUX, G, BYTES, LONGS);

    private final Class<?> element;
    private final String variable = name().toLowerCase(Locale.ROOT);

    Slot(Class<?> element) {
        this.element = element;
    }

    static Slot named(String variable) {
        return valueOf(variable.toUpperCase(Locale.ROOT));
    }

    Class<?> element() {
        return element;
    }

    boolean isField() {
        return this != ROW && this != TILE;
    }

    String offset() {
        return variable + "At";
    }

    @Override
    public String toString() {
        return variable;
    }
}
