package io.merapi.internal.diagnostics;

import java.util.ArrayList;
import java.util.List;

/** What the journal says of one attempt. The host's own clock cannot tell a transfer from a kernel that it overlaps. */
final class Evidence {
    final List<Happening> moved = new ArrayList<>();
    final Spans kernels = new Spans();
    final Spans kernelsAndTransfers = new Spans();
    final Spans building = new Spans();
    long translateNanos;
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
                building.add(happening.start(), happening.end());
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
