package io.merapi.language.random.indices;

import io.merapi.Range;
import java.lang.reflect.Array;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** All that one launch of a body is given. It makes the same arrays each time that it is asked. */
final class Arguments {
    static final List<String> INTS = List.of("n", "w", "h", "total", "depth", "t", "s", "p", "q", "m", "big");

    /** How the rows of {@link Slot#ROWS} differ from one another. */
    enum Rows { EVEN, RAGGED, SOME_NULL, LAST_SHORT }

    final Range range;
    final Map<String, Object> scalars = new LinkedHashMap<>();
    final Map<Slot, Integer> lengths = new EnumMap<>(Slot.class);
    final Map<Slot, Integer> offsets = new EnumMap<>(Slot.class);
    /** Each key holds the array of its value. */
    final Map<Slot, Slot> aliases = new EnumMap<>(Slot.class);
    Rows rows = Rows.EVEN;
    /** The array that stands in for the middle row, if any. */
    Optional<Slot> sharedRow = Optional.empty();

    /** Differs between launches, so that what an earlier one left on the device is never right by chance. */
    private final int salt;

    Arguments(Range range, int salt) {
        this.range = range;
        this.salt = salt;
    }

    int length(Slot slot) {
        return lengths.getOrDefault(slot, 0);
    }

    int offset(Slot slot) {
        return offsets.getOrDefault(slot, 0);
    }

    /** Sets the public fields of a kernel or its traced twin, and returns the new arrays. */
    Map<Slot, Object> bind(Object target) {
        Map<Slot, Object> arrays = newArrays();
        scalars.forEach((name, value) -> set(target, name, value));
        arrays.forEach((slot, array) -> set(target, slot.toString(), array));
        for (Slot slot : Slot.values()) {
            set(target, slot.offset(), offset(slot));
        }
        set(target, "tileLength", length(Slot.TILE));
        return arrays;
    }

    static void set(Object target, String field, Object value) {
        try {
            target.getClass().getField(field).set(target, value);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot set " + field, e);
        }
    }

    Map<Slot, Object> newArrays() {
        Map<Slot, Object> arrays = new EnumMap<>(Slot.class);
        for (Slot slot : Slot.values()) {
            if (slot.isField()) {
                arrays.put(slot, slot == Slot.ROWS ? newRows() : newArray(slot, length(slot), slot.ordinal()));
            }
        }
        aliases.forEach((slot, original) -> arrays.put(slot, arrays.get(original)));
        float[][] rowArray = (float[][]) arrays.get(Slot.ROWS);
        sharedRow.ifPresent(slot -> rowArray[rowArray.length / 2] = (float[]) arrays.get(slot));
        return arrays;
    }

    private float[][] newRows() {
        float[][] array = new float[length(Slot.ROWS)][];
        for (int row = 0; row < array.length; row++) {
            int hash = hash(-1, row - offset(Slot.ROWS));
            int missing = rows == Rows.LAST_SHORT && row == array.length - 1 ? 1 : 0;
            int length = length(Slot.ROW) + (rows == Rows.RAGGED ? hash % 4 : -missing);
            if (rows != Rows.SOME_NULL || hash % 5 != 0) {
                array[row] = (float[]) newArray(Slot.ROW, Math.max(0, length), 100 + row);
            }
        }
        return array;
    }

    /** The contents move with the offset, so that changing it does not change where gathers lead. */
    private Object newArray(Slot slot, int length, int stream) {
        Object array = Array.newInstance(slot.element(), length);
        int offset = offset(slot);
        for (int index = 0; index < length; index++) {
            int hash = hash(stream, index - offset);
            Elements.store(array, index, switch (slot) {
                case IDX, COUNTS -> Math.abs(hash % 13);
                case E, F, G, ROW -> Float.floatToRawIntBits(hash % 1000 / 7f);
                default -> hash;
            });
        }
        return array;
    }

    private int hash(int stream, int index) {
        long mixed = (salt + ((long) stream << 32) + index) * 0x9E3779B97F4A7C15L;
        return (int) ((mixed ^ mixed >>> 29) * 0xBF58476D1CE4E5B9L >>> 32);
    }

    /** What a body with these identifiers sees. */
    String describe(Set<String> words) {
        Map<String, Object> shown = new LinkedHashMap<>(scalars);
        offsets.forEach((slot, offset) -> shown.put(slot.offset(), offset));
        shown.replaceAll((name, value) -> value instanceof Character letter ? Integer.valueOf(letter) : value);
        shown.keySet().retainAll(words);
        lengths.forEach((slot, length) -> shown.put(slot + ".length", length));
        aliases.forEach((slot, original) -> shown.put(slot.toString(), original));
        if (lengths.containsKey(Slot.ROWS)) {
            shown.put("rows", rows);
            sharedRow.ifPresent(slot -> shown.put("rows[rows.length/2]", slot));
        }
        return "range " + range + ", " + shown.entrySet().stream().map(Object::toString)
                .collect(Collectors.joining(" "));
    }
}
