package io.merapi.internal.pool;

import java.lang.invoke.MethodHandles;

/** What the pool keeps for each class of body: a loop of its own, and how long its items took. */
final class BodyClass {
    private static final ClassCopies LOOPS = new ClassCopies(MethodHandles.lookup(), InlinedLoop.class);
    private static final ClassValue<BodyClass> KNOWN = new ClassValue<>() {
        @Override
        protected BodyClass computeValue(Class<?> type) {
            return new BodyClass();
        }
    };

    private final Loop loop = newLoop();
    private volatile float nanosPerItem = Float.POSITIVE_INFINITY;

    private BodyClass() {
    }

    static BodyClass of(Runnable body) {
        return KNOWN.get(body.getClass());
    }

    Loop loop() {
        return loop;
    }

    /** Returns the mean of the last launch, which is only a guess for the next, or infinity before the first. */
    float nanosPerItem() {
        return nanosPerItem;
    }

    void remember(float newNanosPerItem) {
        nanosPerItem = newNanosPerItem;
    }

    private static Loop newLoop() {
        try {
            return (Loop) LOOPS.define().getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            return new InlinedLoop();
        }
    }
}
