package com.aparapi.internal.kernel;

import com.aparapi.Kernel;
import com.aparapi.Range;
import io.merapi.internal.Entry;
import io.merapi.internal.Passes;
import io.merapi.internal.pool.Specialized;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Says to the engine which code of a kernel to launch. */
final class Entries {
    private static final String RUN = "run";
    private static final Specialized RUNS = new Specialized(MethodHandles.lookup(), Run.class);
    private static final ClassValue<Boolean> OVERRIDES_CLONE = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            try {
                return type.getMethod("clone").getDeclaringClass() != Kernel.class;
            } catch (NoSuchMethodException | LinkageError unknown) {
                return true;
            }
        }
    };

    private record Run(Kernel kernel) implements Runnable {
        @Override
        public void run() {
            Objects.requireNonNull(kernel).run(); // see Specialized for why it has a test
        }
    }

    private Entries() {
    }

    /** Aparapi ignores the name, so one that means no method means {@code run}. */
    static Entry named(Kernel kernel, String name, UnaryOperator<Kernel> copier) {
        Optional<MethodHandle> other = name == null || name.equals(RUN) ? Optional.empty() : find(kernel, name);
        return other.isPresent()
                ? Entry.perItem(kernel, name, copy -> () -> call(other.get(), copy), copier, Dialects.of(kernel))
                : Entry.perItem(kernel, RUN, copy -> RUNS.copy(new Run(copy)), copier, Dialects.of(kernel));
    }

    static boolean overridesClone(Kernel kernel) {
        return OVERRIDES_CLONE.get(kernel.getClass());
    }

    /** As one item, so that passes, cancellation and explicit mode work as for any launch. */
    static Entry fallbackAlgorithm(Kernel kernel, Range range) {
        Runnable pass = () -> kernel.executeFallbackAlgorithm(range, Passes.id());
        return new Entry(pass, RUN, pass);
    }

    private static Optional<MethodHandle> find(Kernel kernel, String name) {
        try {
            Method method = kernel.getClass().getMethod(name);
            if (method.getReturnType() != void.class || Modifier.isStatic(method.getModifiers())
                    || method.getDeclaringClass().isAssignableFrom(Kernel.class)) {
                return Optional.empty();
            }
            method.trySetAccessible();
            return Optional.of(MethodHandles.lookup().unreflect(method));
        } catch (NoSuchMethodException e) {
            return Optional.empty();
        } catch (IllegalAccessException e) {
            throw new IllegalArgumentException(kernel.getClass().getName() + "." + name + " is not accessible", e);
        }
    }

    private static void call(MethodHandle method, Kernel kernel) {
        try {
            method.invoke(kernel);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new UndeclaredThrowableException(e);
        }
    }
}
