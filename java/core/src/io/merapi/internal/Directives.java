package io.merapi.internal;

import io.merapi.internal.opencl.PrimitiveArrays;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/** Writes a {@link Dialect}, for a target as it is now, in the form that jni/compiler/directives.h describes. */
final class Directives {
    /** Within the 64 KiB and 8 arguments that every device has, with room for the rounding of buffers. */
    private static final long MAX_CONSTANT_BYTES = 32 * 1024;
    private static final int MAX_CONSTANT_ARRAYS = 7;
    private static final ClassValue<AtomicReference<Known>> KNOWN = new ClassValue<>() {
        @Override
        protected AtomicReference<Known> computeValue(Class<?> type) {
            return new AtomicReference<>();
        }
    };

    private final StringBuilder text = new StringBuilder("\nper-item;");
    private long constantBytes;
    private int constantArrays;

    /** A class's last text. It holds while the lengths do, unless an array is nested, whose rows count too. */
    private record Known(Dialect dialect, Floats floats, Field[] fields, int[] lengths, String text) {
        boolean holdsFor(Dialect otherDialect, Floats otherFloats, Object target) {
            boolean holds = dialect == otherDialect && floats == otherFloats;
            for (int i = 0; holds && i < fields.length; i++) {
                holds = !fields[i].getType().componentType().isArray() && lengths[i] == lengthOf(fields[i], target);
            }
            return holds;
        }
    }

    private Directives() {
    }

    static String of(Dialect dialect, Floats floats, Object target) {
        AtomicReference<Known> slot = KNOWN.get(target.getClass());
        Known known = slot.get();
        if (known == null || !known.holdsFor(dialect, floats, target)) {
            Field[] fields = dialect.spaces().keySet().toArray(new Field[0]);
            int[] lengths = Arrays.stream(fields).mapToInt(field -> lengthOf(field, target)).toArray();
            known = new Known(dialect, floats, fields, lengths, write(dialect, floats, target));
            slot.set(known.holdsFor(dialect, floats, target) ? known : null);
        }
        return known.text();
    }

    private static int lengthOf(Field field, Object target) {
        Object array = Fields.get(field, target);
        return array == null ? -1 : Array.getLength(array);
    }

    private static String write(Dialect dialect, Floats floats, Object target) {
        Directives directives = new Directives();
        if (floats == Floats.RELAXED) {
            directives.text.append("\nspecial-values;");
        }
        if (!dialect.checksIndices()) {
            directives.text.append("\nlenient-indices;");
        }
        for (Method method : dialect.hostOnly()) {
            directives.add("skip", method,
                    MethodType.methodType(void.class, method.getParameterTypes()).toMethodDescriptorString());
        }
        dialect.spaces().forEach((field, space) -> directives.place(field, space, Fields.get(field, target)));
        return directives.text.toString();
    }

    private void place(Field field, Space space, Object array) {
        if (space.kind() == Space.Kind.PRIVATE) {
            add("private", field, "").append(' ').append(ItemCopy.privateLength(space, array));
        } else if (space.kind() == Space.Kind.LOCAL && array != null) {
            add("local", field, "");
            dimensions(array).forEach(length -> text.append(' ').append(length));
        } else if (array != null && fitsConstantMemory(PrimitiveArrays.bytes(array))) {
            add("constant", field, "");
        }
    }

    private boolean fitsConstantMemory(long bytes) {
        if (constantArrays == MAX_CONSTANT_ARRAYS || constantBytes + bytes > MAX_CONSTANT_BYTES) {
            return false;
        }
        constantArrays++;
        constantBytes += bytes;
        return true;
    }

    /** Empty if the array is not rectangular. */
    private static List<Integer> dimensions(Object array) {
        List<Integer> lengths = new ArrayList<>();
        Object first = array;
        for (Class<?> type = array.getClass(); type.isArray(); type = type.componentType()) {
            lengths.add(first == null ? 0 : Array.getLength(first));
            first = first instanceof Object[] rows && rows.length > 0 ? rows[0] : null;
        }
        return hasDimensions(array, lengths) ? lengths : List.of();
    }

    private static boolean hasDimensions(Object array, List<Integer> lengths) {
        if (array == null || Array.getLength(array) != lengths.get(0)) {
            return false;
        }
        for (int row = 0; lengths.size() > 1 && row < lengths.get(0); row++) {
            if (!hasDimensions(((Object[]) array)[row], lengths.subList(1, lengths.size()))) {
                return false;
            }
        }
        return true;
    }

    private StringBuilder add(String word, Member member, String descriptor) {
        String owner = member.getDeclaringClass().getName().replace('/', '+').replace('.', '/');
        return text.append('\n').append(word).append(' ').append(owner).append('.').append(member.getName())
                .append(descriptor).append(';');
    }
}
