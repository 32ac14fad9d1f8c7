package io.merapi.language.support;

import java.util.function.IntConsumer;

/** A kernel whose items call a lambda. */
public final class Each extends LoopKernel {
    private final IntConsumer body;

    /** Creates the kernel. */
    public Each(IntConsumer body) {
        this.body = body;
    }

    @Override
    public void item(int i) {
        body.accept(i);
    }
}
