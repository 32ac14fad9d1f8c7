package io.merapi.internal.pool;

import io.merapi.internal.Entry;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;

/**
 * Lets the JIT inline user code into a wrapper that many kernels share. The wrapper is a record of Merapi's, and its
 * class is copied for each combination of classes in its abstract components, which are copied first if they are such
 * records too. So it must call them from its own methods. It must not have static state, name its own type in a
 * signature, capture {@code this} in a lambda, or be compared, hashed or printed.
 *
 * <p>A method that only passes a call on needs a branch too. Without one, a busy HotSpot may never profile it, and so
 * never inline what it calls.
 */
public final class Specialized {
    private static final String OUR_PACKAGES = Entry.class.getPackageName() + ".";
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
        /** From the components in an array. Reflection would call a hidden class through native code. */
        private volatile MethodHandle constructor;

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
        return copyOf(Runnable.class, wrapper);
    }

    /** The same for a wrapper that is used through another interface. */
    public static <T> T copyOf(Class<T> face, T wrapper) {
        return face.cast(copyIfOurs(wrapper));
    }

    /** Returns what does the same as the wrapper, which is of this object's template. */
    public Runnable copy(Runnable wrapper) {
        return (Runnable) construct(wrapper);
    }

    private static Object copyIfOurs(Object value) {
        if (!(value instanceof Record) || value.getClass().isHidden()
                || value.getClass().getModule() != Specialized.class.getModule()
                || !value.getClass().getName().startsWith(OUR_PACKAGES)) {
            return value;
        }
        Specialized template = TEMPLATES.get(value.getClass());
        return template.keys.length == 0 ? value : template.construct(value);
    }

    private Object construct(Object wrapper) {
        try {
            return constructOrThrow(wrapper);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IllegalStateException(wrapper.getClass().getName() + " cannot be copied", e);
        }
    }

    private Object constructOrThrow(Object wrapper) throws Throwable {
        Object[] values = new Object[fields.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = fields[i].get(wrapper);
        }
        Choice choice = root;
        for (int key : keys) {
            values[key] = copyIfOurs(values[key]);
            choice = choice.get(keyOf(values[key], wrapper));
        }
        if (choice.constructor == null) {
            Constructor<?> constructor = copies.define().getDeclaredConstructor(types);
            constructor.setAccessible(true);
            choice.constructor = MethodHandles.lookup().unreflectConstructor(constructor)
                    .asType(MethodType.genericMethodType(types.length)).asSpreader(Object[].class, types.length);
        }
        return (Object) choice.constructor.invokeExact(values);
    }

    /** Nothing is stored in a class of the boot loader, which would keep Merapi's loader alive. */
    private static Class<?> keyOf(Object value, Object wrapper) {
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
