package io.merapi.internal;

import io.merapi.internal.pool.Item;
import io.merapi.internal.pool.Specialized;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Readies one thread's copy of a target for an item, with private arrays of its own and its group's local arrays. */
final class ItemCopy implements Runnable {
    private final Object original;
    private final Object copy;
    private final List<PrivateArray> privateArrays = new ArrayList<>();
    private final List<Field> localFields = new ArrayList<>();
    private final Supplier<Object[]> newLocalArrays = this::newLocalArrays;
    private Object[] localArrays;

    private record PrivateArray(Object initial, Object own, int length) {
    }

    private record Sequence(ItemCopy first, Runnable second) implements Runnable {
        @Override
        public void run() {
            first.run();
            Objects.requireNonNull(second).run(); // see Specialized for why it has a test
        }
    }

    ItemCopy(Dialect dialect, Object original, Object copy) {
        this.original = original;
        this.copy = copy;
        dialect.spaces().forEach((field, space) -> {
            if (Modifier.isStatic(field.getModifiers())) {
                return;
            }
            if (space.kind() == Space.Kind.PRIVATE) {
                addPrivateArray(field, space);
            } else if (space.kind() == Space.Kind.LOCAL) {
                localFields.add(field);
            }
        });
    }

    static boolean isNeededFor(Dialect dialect) {
        for (Space space : dialect.spaces().values()) {
            if (space.kind() != Space.Kind.CONSTANT) {
                return true;
            }
        }
        return false;
    }

    /** Returns what readies the copy and then runs an item. */
    Runnable before(Runnable body) {
        return Specialized.copyOf(new Sequence(this, body));
    }

    static int privateLength(Space space, Object hostArray) {
        return Math.max(space.minLength(), hostArray == null ? 0 : Array.getLength(hostArray));
    }

    @Override
    public void run() {
        for (PrivateArray array : privateArrays) {
            System.arraycopy(array.initial(), 0, array.own(), 0, array.length());
        }
        if (!localFields.isEmpty()) {
            joinGroup(Item.current().groupFields(newLocalArrays));
        }
    }

    private void addPrivateArray(Field field, Space space) {
        Object host = Fields.get(field, original);
        int length = privateLength(space, host);
        Class<?> element = field.getType().componentType();
        PrivateArray array = new PrivateArray(Array.newInstance(element, length), Array.newInstance(element, length),
                length);
        if (host != null) {
            System.arraycopy(host, 0, array.initial(), 0, Array.getLength(host));
        }
        Fields.set(field, copy, array.own());
        privateArrays.add(array);
    }

    private void joinGroup(Object[] arrays) {
        for (int i = 0; arrays != localArrays && i < arrays.length; i++) {
            Fields.set(localFields.get(i), copy, arrays[i]);
        }
        localArrays = arrays;
    }

    private Object[] newLocalArrays() {
        Object[] arrays = new Object[localFields.size()];
        for (int i = 0; i < arrays.length; i++) {
            arrays[i] = blankLike(Fields.get(localFields.get(i), original));
        }
        return arrays;
    }

    private static Object blankLike(Object array) {
        if (array == null) {
            return null;
        }
        Object blank = Array.newInstance(array.getClass().componentType(), Array.getLength(array));
        if (blank instanceof Object[] elements) {
            for (int i = 0; i < elements.length; i++) {
                elements[i] = blank instanceof AtomicInteger[] ? new AtomicInteger() : blankLike(((Object[]) array)[i]);
            }
        }
        return blank;
    }
}
