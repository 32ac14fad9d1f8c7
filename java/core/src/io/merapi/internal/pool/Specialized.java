package io.merapi.internal.pool;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;

/**
 * Lets the JIT inline user code into a wrapper that many kernels share. The wrapper is a record of Merapi's, and its
 * class is copied for each combination of classes in its abstract components. So it must call them from its own
 * methods, and neither have static state, name its own type in a signature nor capture {@code this} in a lambda.
 */
public final class Specialized {
    private static final ClassValue<Specialized> TEMPLATES = new ClassValue<>() {
        @Override
        protected Specialized computeValue(Class<?> type) {
            return new Specialized(MethodHandles.lookup(), type);
        }
    };

    private final ClassCopies copies;
    private final Field[] fields;
    private final Class<?>[] types;
    /** The positions of the abstract components. */
    private final int[] keys;
    private final Choice root = new Choice();

    /** One step of the lookup. It is stored in the user's class, and so goes when that does. */
    private final class Choice extends ClassValue<Choice> {
        private volatile Constructor<?> constructor;

        @Override
        protected Choice computeValue(Class<?> type) {
            return new Choice();
        }
    }

    /** For a record in another module than this class. The lookup is that of any class in it. */
    public Specialized(MethodHandles.Lookup module, Class<?> template) {
        copies = new ClassCopies(module, template);
        RecordComponent[] components = template.getRecordComponents();
        fields = new Field[components.length];
        types = new Class<?>[components.length];
        int[] positions = new int[components.length];
        int count = 0;
        for (int i = 0; i < components.length; i++) {
            fields[i] = field(template, components[i].getName());
            types[i] = components[i].getType();
            if (Modifier.isAbstract(types[i].getModifiers()) && !types[i].isArray() && !types[i].isPrimitive()) {
                positions[count++] = i;
            }
        }
        keys = Arrays.copyOf(positions, count);
    }

    /** Returns what does the same as the wrapper. Anything but a record of Merapi's is returned as it is. */
    public static Runnable copyOf(Runnable wrapper) {
        Class<?> type = wrapper.getClass();
        boolean isOurs = wrapper instanceof Record && type.getModule() == Specialized.class.getModule();
        return isOurs ? TEMPLATES.get(type).copy(wrapper) : wrapper;
    }

    /** Returns what does the same as the wrapper, which is of this object's template. */
    public Runnable copy(Runnable wrapper) {
        try {
            return construct(wrapper);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(wrapper.getClass().getName() + " cannot be copied", e);
        }
    }

    private Runnable construct(Runnable wrapper) throws ReflectiveOperationException {
        Object[] values = new Object[fields.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = fields[i].get(wrapper);
        }
        Choice choice = root;
        for (int key : keys) {
            choice = choice.get(keyOf(values[key], wrapper));
        }
        if (choice.constructor == null) {
            Constructor<?> constructor = copies.define().getDeclaredConstructor(types);
            constructor.setAccessible(true);
            choice.constructor = constructor;
        }
        return (Runnable) choice.constructor.newInstance(values);
    }

    /** Nothing is stored in a class of the boot loader, which would keep Merapi's loader alive. */
    private static Class<?> keyOf(Object value, Runnable wrapper) {
        return value == null || value.getClass().getClassLoader() == null ? wrapper.getClass() : value.getClass();
    }

    private static Field field(Class<?> template, String name) {
        try {
            Field field = template.getDeclaredField(name);
            field.setAccessible(true);
            return field;
        } catch (NoSuchFieldException e) {
            throw new IllegalStateException(template.getName() + " has no field for its component " + name, e);
        }
    }
}
