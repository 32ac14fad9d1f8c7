package io.merapi.internal.diagnostics;

import io.merapi.internal.opencl.Outcome;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Where each kernel's time went. It holds names and numbers, so it keeps no kernel or array alive. Thread-safe. */
final class Profile {
    private static final int MOST_REMEMBERED_ARRAYS = 1024;
    private static final Pattern LIBRARY_CLASS =
            Pattern.compile("io\\.merapi\\.(\\p{Upper}|internal\\.).*|(com\\.(amd\\.)?aparapi|java|jdk)\\..*");

    private final Map<String, KernelProfile> kernels = new HashMap<>();
    private final Map<Long, Evidence> evidenceByThread = new HashMap<>();
    private final Set<Long> recentArrays = new LinkedHashSet<>();

    synchronized void add(Happening happening) {
        if (happening.client() > 0) {
            evidenceByThread.computeIfAbsent(happening.client(), thread -> new Evidence()).add(happening);
        }
    }

    /** Adds the attempt, with all that has happened on its thread since the one before. */
    synchronized void add(long thread, Attempt attempt) {
        Evidence evidence = evidenceByThread.remove(thread);
        Map<Long, Boolean> repeated = new HashMap<>(); // an array moves in parts if devices share the launch
        kernel(attempt.kernel()).add(attempt, evidence == null ? new Evidence() : evidence,
                identity -> identity != 0 && repeated.computeIfAbsent(identity, this::hasMovedBefore));
    }

    /** Adds a move of kept data that was no part of a launch. */
    synchronized void addMove(long thread, String owner, long nanos, Outcome.Ran costs) {
        evidenceByThread.remove(thread);
        kernel(owner).addMove(nanos, costs);
    }

    synchronized void addFallback(String kernelName, String reason) {
        KernelProfile kernel = kernel(kernelName);
        kernel.fallbacks++;
        kernel.fallbackReason = reason;
    }

    synchronized String report() {
        List<String> lines = new ArrayList<>();
        lines.add("Merapi profile: " + Units.time(kernels.values().stream().mapToLong(kernel -> kernel.total).sum()));
        kernels.values().stream().sorted(Comparator.comparingLong(kernel -> -kernel.total))
                .forEach(kernel -> describe(kernel, lines));
        return String.join(System.lineSeparator(), lines) + System.lineSeparator();
    }

    private KernelProfile kernel(String name) {
        return kernels.computeIfAbsent(name, absent -> new KernelProfile(name, caller()));
    }

    /** Returns where the application has called Merapi, which is how a user knows a lambda; or nothing. */
    private static String caller() {
        return StackWalker.getInstance().walk(frames -> frames
                .filter(frame -> frame.getFileName() != null && !LIBRARY_CLASS.matcher(frame.getClassName()).matches())
                .map(frame -> frame.getFileName() + ":" + frame.getLineNumber()).findFirst()).orElse("");
    }

    private boolean hasMovedBefore(long identity) {
        boolean known = recentArrays.remove(identity);
        recentArrays.add(identity);
        if (recentArrays.size() > MOST_REMEMBERED_ARRAYS) {
            recentArrays.remove(recentArrays.iterator().next());
        }
        return known;
    }

    private static void describe(KernelProfile kernel, List<String> lines) {
        StringBuilder title = new StringBuilder(kernel.name)
                .append(kernel.caller.isEmpty() ? ": " : " (" + kernel.caller + "): ").append(Units.time(kernel.total));
        kernel.launchesByDevice.forEach((device, launches) ->
                title.append(", ").append(Units.count(launches, "launch", "launches")).append(" on ").append(device));
        lines.add("");
        lines.add(title.toString());
        addPart(lines, kernel, Units.count(kernel.translations, "translation", "translations"), kernel.translation);
        addPart(lines, kernel, Units.count(kernel.builds, "build", "builds"), kernel.building);
        addPart(lines, kernel, "transfers", kernel.transfers);
        kernel.arrays.forEach((field, traffic) -> addTraffic(lines, field, traffic));
        addTraffic(lines, "objects and nested arrays", kernel.objects);
        addTraffic(lines, "outside launches", kernel.kept);
        addPart(lines, kernel, "kernel", kernel.kernel);
        addPart(lines, kernel, "other", kernel.other());
        for (String advice : Advice.on(kernel)) {
            lines.add("  * " + String.join(System.lineSeparator() + "    ", advice.lines().toList()));
        }
    }

    private static void addPart(List<String> lines, KernelProfile kernel, String part, long nanos) {
        if (nanos > 0) {
            lines.add(String.format("  %-16s %10s %3s%%", part, Units.time(nanos), Units.percent(nanos, kernel.total)));
        }
    }

    private static void addTraffic(List<String> lines, String what, KernelProfile.Traffic traffic) {
        if (traffic.bytes() > 0) {
            lines.add("    " + what + ": " + Units.bytes(traffic.up) + " up, " + Units.bytes(traffic.down) + " down");
        }
    }
}
