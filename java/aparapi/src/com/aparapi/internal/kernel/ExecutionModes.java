package com.aparapi.internal.kernel;

import com.aparapi.Config;
import com.aparapi.Kernel.EXECUTION_MODE;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** A kernel's execution mode, followed by those to try when it fails. */
public final class ExecutionModes {
    private static final List<EXECUTION_MODE> DEFAULT = parse(Config.executionMode);

    /** Never empty. Each change makes a new list. */
    private volatile List<EXECUTION_MODE> modes = DEFAULT;

    ExecutionModes() {
    }

    ExecutionModes(ExecutionModes original) {
        modes = original.modes;
    }

    private static List<EXECUTION_MODE> parse(String names) {
        List<EXECUTION_MODE> parsed = new ArrayList<>();
        for (String name : names == null ? new String[0] : names.split(",")) {
            try {
                parsed.add(EXECUTION_MODE.valueOf(name.strip().toUpperCase(Locale.ROOT)));
            } catch (IllegalArgumentException e) {
                System.getLogger(Config.getLoggerName()).log(System.Logger.Level.WARNING,
                        "The execution mode '" + name + "' is unknown");
            }
        }
        return parsed.isEmpty() ? List.of(EXECUTION_MODE.AUTO) : List.copyOf(parsed);
    }

    public EXECUTION_MODE current() {
        return modes.get(0);
    }

    public synchronized void set(EXECUTION_MODE mode) {
        modes = List.of(Objects.requireNonNullElse(mode, EXECUTION_MODE.AUTO));
    }

    public synchronized void add(List<EXECUTION_MODE> more) {
        modes = Stream.concat(modes.stream(), more.stream()).distinct().toList();
    }

    public boolean hasNext() {
        return modes.size() > 1;
    }

    public synchronized void advance() {
        if (hasNext()) {
            modes = List.copyOf(modes.subList(1, modes.size()));
        }
    }

    /**
     * Makes the mode in which a launch ran the current one, and drops those that failed before it. Modes that were set
     * since the launch took its {@code tried} ones stay.
     */
    void settle(List<EXECUTION_MODE> tried, EXECUTION_MODE mode) {
        if (mode != tried.get(0)) {
            moveOn(tried, mode);
        }
    }

    private synchronized void moveOn(List<EXECUTION_MODE> tried, EXECUTION_MODE mode) {
        if (modes.equals(tried)) {
            int index = modes.indexOf(mode);
            modes = index < 0 ? List.of(mode) : List.copyOf(modes.subList(index, modes.size()));
        }
    }

    List<EXECUTION_MODE> all() {
        return modes;
    }
}
