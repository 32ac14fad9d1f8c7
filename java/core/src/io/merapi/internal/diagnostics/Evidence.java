package io.merapi.internal.diagnostics;

import java.util.ArrayList;
import java.util.List;

/** What the journal says of one attempt. The host's own clock cannot tell a transfer from a kernel that it overlaps. */
final class Evidence {
    final List<Happening> moved = new ArrayList<>();
    final Spans kernels = new Spans();
    final Spans kernelsAndTransfers = new Spans();
    long translateNanos;
    long buildNanos;
    int translations;
    int builds;

    void add(Happening happening) {
        switch (happening.kind()) {
            case TRANSLATION -> {
                translations++;
                translateNanos += happening.end() - happening.start();
            }
            case BUILD -> {
                builds++;
                buildNanos += happening.end() - happening.start();
            }
            case KERNEL -> {
                kernels.add(happening.start(), happening.end());
                kernelsAndTransfers.add(happening.start(), happening.end());
            }
            case TRANSFER, HOST_COPY -> kernelsAndTransfers.add(happening.start(), happening.end());
            case ARRAY, OBJECTS -> moved.add(happening);
            default -> { }
        }
    }
}
