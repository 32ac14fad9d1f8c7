package io.merapi.bench;

import io.merapi.bench.worker.Mode;
import io.merapi.bench.workloads.Case;
import io.merapi.bench.workloads.Case.Trait;

/** The times that a speed table can hold for a workload. Those of one phase take turns. */
enum Column {
    MERAPI("Merapi ", Peer.MERAPI, Mode.WHOLE),
    APARAPI("Aparapi", Peer.APARAPI, Mode.WHOLE),
    HAND("By hand", Peer.HAND, Mode.WHOLE),
    HAND_SLICED("Sliced", Peer.HAND, Mode.SLICED),
    STREAM("Stream  ", Peer.STREAM, Mode.WHOLE),
    KERNEL("Kernel", Peer.UNSLICED_MERAPI, Mode.KERNEL),
    HAND_KERNEL("By hand", Peer.HAND, Mode.KERNEL),
    EXACT_KERNEL("Exact kernel", Peer.UNSLICED_MERAPI, Mode.EXACT_KERNEL),
    HAND_EXACT_KERNEL("By hand", Peer.HAND, Mode.EXACT_KERNEL);

    final String title;
    final Peer peer;
    private final Mode mode;

    Column(String title, Peer peer, Mode mode) {
        this.title = title;
        this.peer = peer;
        this.mode = mode;
    }

    Mode phase() {
        return mode == Mode.SLICED ? Mode.WHOLE : mode;
    }

    Mode mode(Case kind) {
        return kind == Case.EMPTY ? Mode.KERNEL : mode;
    }

    boolean isIn(String table) {
        return table.equals("gpu") || mode == Mode.WHOLE && (table.equals("cpu") || peer != Peer.HAND);
    }

    boolean appliesTo(Case kind, String table) {
        return isIn(table) && switch (this) {
            case MERAPI, APARAPI -> true;
            case HAND -> kind != Case.SECOND_INSTANCE;
            case HAND_SLICED -> kind.is(Trait.SLICED);
            case STREAM -> !kind.is(Trait.NEEDS_DEVICE) && !(table.equals("gpu") && kind.is(Trait.HEAVY));
            case KERNEL, HAND_KERNEL -> !kind.is(Trait.BRIEF);
            case EXACT_KERNEL, HAND_EXACT_KERNEL -> !kind.is(Trait.BRIEF) && kind != Case.HISTOGRAM;
        };
    }
}
