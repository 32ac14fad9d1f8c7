package io.merapi.language.random.indices;

import io.merapi.DeviceException;
import io.merapi.Execution;
import io.merapi.Kernel;
import io.merapi.Range;
import io.merapi.internal.Report;
import io.merapi.internal.opencl.Outcome;
import io.merapi.language.random.Counts;
import io.merapi.language.random.Counts.Event;
import io.merapi.language.random.indices.Planner.Launch;
import io.merapi.language.random.indices.Trace.Answer;
import java.lang.reflect.Array;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/** Makes one launch and holds it to Java's answer. */
record Judge(BiFunction<Kernel, Range, Execution> launcher, Counts counts) {
    private enum Ending { RETURNED, THREW, REFUSED }

    Optional<String> difference(Kernel kernel, Launch launch) {
        Map<Slot, Object> arrays = launch.arguments().bind(kernel);
        Answer answer = launch.answer();
        counts.add(Event.LAUNCHES);
        Execution execution;
        try {
            execution = launcher.apply(kernel, launch.arguments().range);
        } catch (RuntimeException e) {
            if (isRefusalForSize(e)) {
                counts.add(Event.REFUSED);
                return wrongElement(arrays, launch, Ending.REFUSED);
            }
            counts.add(Event.THREW);
            return answer.faults().contains(Trace.describe(e)) ? wrongElement(arrays, launch, Ending.THREW)
                    : Optional.of("wrong exception: " + e + ", where Java throws " + someFaults(answer));
        }
        if (!answer.faults().isEmpty()) {
            return Optional.of("lost exception: Java throws " + someFaults(answer));
        }
        count(execution, launch);
        return wrongElement(arrays, launch, Ending.RETURNED).map(wrong -> wrong + "; " + execution);
    }

    private static String someFaults(Answer answer) {
        return answer.faults().isEmpty() ? "nothing" : answer.faults().stream().limit(3).toList().toString();
    }

    /** The workers give their limit in bytes. */
    private static long memoryLimit() {
        return Long.getLong("merapi.memory.limit", Long.MAX_VALUE);
    }

    private static boolean isRefusalForSize(RuntimeException thrown) {
        return thrown instanceof DeviceException && memoryLimit() != Long.MAX_VALUE
                && thrown.getMessage().contains(String.valueOf(memoryLimit()));
    }

    private void count(Execution execution, Launch launch) {
        if (!launch.arguments().aliases.isEmpty()) {
            counts.add(Event.ALIASED);
        }
        if (!execution.device().isOpenCl()) {
            return;
        }
        Outcome.Ran costs = ((Report) execution).costs();
        if (costs.checksKept() == 0) {
            counts.add(Event.WHOLLY_PROVED);
        }
        if (costs.mergedItems() > 1) {
            counts.add(Event.MERGED);
        }
        if (execution.shares().size() > 1) {
            counts.add(Event.SPLIT);
        }
        if (costs.slices() > 1) {
            counts.add(Event.SLICED);
        }
        if (execution.bytesUploaded() < execution.bytesDownloaded()) {
            counts.add(Event.SKIPPED_AN_UPLOAD);
        }
        if (Math.max(execution.bytesUploaded(), execution.bytesDownloaded()) > memoryLimit()) {
            counts.add(Event.STREAMED);
        }
    }

    /** The primitive arrays by name, rows included. */
    private static Map<String, Object> leaves(Map<Slot, Object> arrays) {
        Map<String, Object> leaves = new LinkedHashMap<>();
        arrays.forEach((slot, array) -> leaves.put(slot.toString(), array));
        float[][] rows = (float[][]) leaves.remove(Slot.ROWS.toString());
        for (int row = 0; row < rows.length; row++) {
            leaves.put("rows[" + row + "]", rows[row] == null ? new float[0] : rows[row]);
        }
        return leaves;
    }

    private static Optional<String> wrongElement(Map<Slot, Object> arrays, Launch launch, Ending ending) {
        Map<String, Object> before = leaves(launch.arguments().newArrays());
        Map<String, Object> after = leaves(launch.answer().arrays());
        for (Map.Entry<String, Object> entry : leaves(arrays).entrySet()) {
            Object array = entry.getValue();
            Object oldArray = before.get(entry.getKey());
            Object javaArray = after.get(entry.getKey());
            Shadow shadow = launch.answer().shadows().get(javaArray);
            for (int index = 0, length = Array.getLength(javaArray); index < length; index++) {
                long value = Elements.load(array, index);
                long old = Elements.load(oldArray, index);
                long java = Elements.load(javaArray, index);
                boolean right = switch (ending) {
                    case RETURNED -> value == java;
                    case REFUSED -> value == old;
                    // Atomic updates only raise an element, but in any order.
                    case THREW -> value == old || shadow != null && (shadow.wasWritten(index, value)
                            || shadow.wasUpdatedAtomically(index) && old <= value && value <= java);
                };
                if (!right) {
                    return Optional.of("wrong element: the launch " + ending + " and " + entry.getKey() + "[" + index
                            + "] is " + Elements.text(array, value) + "; it was " + Elements.text(array, old)
                            + " and Java leaves " + Elements.text(array, java));
                }
            }
        }
        return Optional.empty();
    }
}
