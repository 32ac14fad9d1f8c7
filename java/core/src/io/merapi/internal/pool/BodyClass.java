package io.merapi.internal.pool;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** What the pool keeps for each class of body: a loop of its own, and how long its items took. */
final class BodyClass {
    private static final ClassCopies LOOPS = new ClassCopies(MethodHandles.lookup(), InlinedLoop.class);
    private static final ClassValue<BodyClass> KNOWN = new ClassValue<>() {
        @Override
        protected BodyClass computeValue(Class<?> type) {
            return new BodyClass();
        }
    };

    private final Class<?> loopClass = LOOPS.define();
    /**
     * The JIT does not inline through a handle in a field. Through an interface it may inline a new class's loop into
     * the hot caller before it has seen what the loop calls, and the kernel then stays 50 times slower for good.
     */
    private final MethodHandle loop = findLoop(loopClass);
    private volatile float nanosPerItem = Float.POSITIVE_INFINITY;

    private BodyClass() {
    }

    static BodyClass of(Runnable body) {
        return KNOWN.get(body.getClass());
    }

    Class<?> loopClass() {
        return loopClass;
    }

    /** Calls this class's copy of {@link InlinedLoop#run}. */
    void runLoop(Runnable body, int left, int right, int top, int bottom) throws Throwable {
        loop.invokeExact(body, left, right, top, bottom);
    }

    /** Returns the mean of the last launch, which is only a guess for the next, or infinity before the first. */
    float nanosPerItem() {
        return nanosPerItem;
    }

    void remember(float newNanosPerItem) {
        nanosPerItem = newNanosPerItem;
    }

    private static MethodHandle findLoop(Class<?> copy) {
        try {
            return MethodHandles.lookup().findStatic(copy, "run",
                    MethodType.methodType(void.class, Runnable.class, int.class, int.class, int.class, int.class));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("the thread pool's loop cannot be called", e);
        }
    }
}
