package io.merapi.internal;

import io.merapi.FastMath;
import io.merapi.Kernel;
import io.merapi.internal.opencl.Code;
import io.merapi.internal.pool.Specialized;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** What the engine launches: a public instance method, without parameters or result, of any object. */
public final class Entry {
    private static final String FLOATS_PROPERTY = "merapi.floats";
    private static final ClassValue<Map<String, Boolean>> FAST_MATH = new ClassValue<>() {
        @Override
        protected Map<String, Boolean> computeValue(Class<?> type) {
            return new ConcurrentHashMap<>();
        }
    };

    private final Object target;
    private final Class<?> subject;
    private final String method;
    private final Supplier<Runnable> bodies;
    private final Optional<Dialect> dialect;

    private record KernelRun(Kernel kernel) implements Runnable {
        @Override
        public void run() {
            Objects.requireNonNull(kernel).run(); // see Specialized for why it has a test
        }
    }

    /**
     * Creates an entry in plain Java, whose items all share the target.
     *
     * @param call calls that method on the target, for devices that run Java; see {@link Specialized}
     */
    public Entry(Object target, String method, Runnable call) {
        this(target, target.getClass(), method, () -> Specialized.copyOf(call), Optional.empty());
    }

    private Entry(Object target, Class<?> subject, String method, Supplier<Runnable> bodies,
            Optional<Dialect> dialect) {
        this.target = Objects.requireNonNull(target, "target");
        this.subject = Objects.requireNonNull(subject, "subject");
        this.method = Objects.requireNonNull(method, "method");
        this.bodies = bodies;
        this.dialect = dialect;
    }

    /** Returns the entry of a kernel. */
    public static Entry of(Kernel kernel) {
        return new Entry(kernel, "run", new KernelRun(kernel));
    }

    /** Returns the entry of an object's {@code run}. A record that calls lambdas is {@link Specialized} for them. */
    public static Entry of(Runnable target) {
        return new Entry(target, "run", target);
    }

    /** The same for a wrapper of Merapi's. Messages name the subject, and translations live as long as it does. */
    public static Entry of(Runnable wrapper, Class<?> subject) {
        return new Entry(wrapper, subject, "run", () -> Specialized.copyOf(wrapper), Optional.empty());
    }

    /**
     * Returns an entry whose target's own primitive fields are per item. On a device each item starts with the
     * target's values; on threads each worker does, in each pass. The target keeps its values.
     *
     * @param call gives what calls the method on a copy of the target
     * @param copy makes a shallow copy, as {@code Object.clone} does
     */
    public static <T> Entry perItem(T target, String method, Function<T, Runnable> call, UnaryOperator<T> copy,
            Dialect dialect) {
        return new Entry(target, target.getClass(), method, () -> {
            T own = copy.apply(target);
            Runnable body = call.apply(own);
            return ItemCopy.isNeededFor(dialect) ? new ItemCopy(dialect, target, own).before(body) : body;
        }, Optional.of(dialect));
    }

    /** Returns the object whose method runs. */
    public Object target() {
        return target;
    }

    /** Returns the user's class: the target's, unless that only wraps it. */
    public Class<?> subject() {
        return subject;
    }

    /** Gives each Java thread what it runs for an item. */
    Supplier<Runnable> bodies() {
        return bodies;
    }

    boolean groupsTakeTurns() {
        return dialect.isPresent() && dialect.get().hasStaticScratch();
    }

    /** Returns what a device translates, for the target as it is now. */
    Code code() {
        Floats floats = floats();
        return new Code(target, subject, method, floats != Floats.EXACT,
                dialect.isPresent() ? Directives.of(dialect.get(), floats, target) : "");
    }

    Floats floats() {
        if (isExactForced()) {
            return Floats.EXACT;
        }
        Map<String, Boolean> annotated = FAST_MATH.get(target.getClass());
        Boolean known = annotated.get(method);
        boolean fastMath = (known != null ? known : annotated.computeIfAbsent(method, this::isAnnotated))
                || subject != target.getClass() && subject.isAnnotationPresent(FastMath.class);
        return fastMath ? Floats.FAST : dialect.map(Dialect::floats).orElse(Floats.EXACT);
    }

    String className() {
        return subject.getName();
    }

    private static boolean isExactForced() {
        String value = System.getProperty(FLOATS_PROPERTY, "");
        return switch (value.strip().toLowerCase(Locale.ROOT)) {
            case "", "auto" -> false;
            case "exact" -> true;
            default -> throw new IllegalArgumentException(
                    "-D" + FLOATS_PROPERTY + "=" + value + " is unknown; the choices are auto, exact");
        };
    }

    private boolean isAnnotated(String name) {
        Class<?> type = target.getClass();
        try {
            return type.isAnnotationPresent(FastMath.class) || type.getMethod(name).isAnnotationPresent(FastMath.class);
        } catch (NoSuchMethodException e) {
            throw new IllegalArgumentException(className() + " has no public method " + name + "()", e);
        } catch (LinkageError e) {
            // Reflection loads the types of all public methods, and one is absent. Exact results are always right.
            return false;
        }
    }
}
