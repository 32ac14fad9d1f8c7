package io.merapi.internal.diagnostics;

import static io.merapi.internal.diagnostics.JsonArrayFile.quote;

import java.io.IOException;
import java.util.HashSet;
import java.util.Set;

/** Writes the Trace Event Format, with a track for each thread and for each OpenCL queue. Thread-safe. */
final class Timeline {
    private static final int THREADS = 1;
    private static final int QUEUES = 2;
    /** Viewers want a track's number to be positive, and unique among all processes. */
    private static final long TRACK_KINDS = 4;
    private static final int MOST_REMEMBERED_THREADS = 1 << 16;

    private final String path;
    private final long origin = System.nanoTime();
    private final StringBuilder unwritten = new StringBuilder();
    private final Set<Long> namedThreads = new HashSet<>();
    private JsonArrayFile file;

    private Timeline(String path) throws IOException {
        this.path = path;
        file = new JsonArrayFile(path, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
                + naming("process_name", THREADS, THREADS, "Java threads") + ",\n"
                + naming("process_name", QUEUES, QUEUES, "OpenCL queues"));
    }

    /** Returns null, with a warning, if the file cannot be written. */
    static Timeline open(String path) {
        try {
            return new Timeline(path);
        } catch (IOException e) {
            Log.warn("-Dmerapi.trace=" + path + " cannot be written, so there is no timeline: " + e.getMessage());
            return null;
        }
    }

    /** Adds what the calling thread has done. The details are names and values by turns. */
    synchronized void addOwn(String category, String name, long start, long end, Object... details) {
        Thread thread = Thread.currentThread();
        long track = threadTrack(thread.getId());
        nameOnce(track, thread.getName().isEmpty() ? "Thread " + thread.getId() : thread.getName());
        addSpan(THREADS, track, category, name, start, end, details);
    }

    synchronized void add(Happening happening) {
        String text = happening.text();
        String kernel = happening.subject();
        switch (happening.kind()) {
            case QUEUE -> unwritten.append(",\n").append(naming("thread_name", QUEUES, queueTrack(happening.queue()),
                    "Queue " + happening.queue() + " on " + text));
            case TRANSLATION -> addSpan(happening, "translation", "translate", "kernel", kernel);
            case BUILD -> addSpan(happening, "build", "build", "kernel", kernel, "device", text);
            case HOST_COPY -> addSpan(happening, "copy", text, "bytes", happening.first());
            case TRANSFER -> addSpan(happening, "transfer", text, "bytes", happening.first(), "kernel", kernel);
            case KERNEL -> addSpan(happening, "kernel", kernel, "slice", happening.first() + 1, "slices",
                    happening.second(), "pass", happening.third());
            default -> { }
        }
    }

    void flush() {
        try {
            write();
        } catch (IOException e) {
            Log.warn("-Dmerapi.trace=" + path + " cannot be written any more, so it ends here: " + e.getMessage());
        }
    }

    private synchronized void write() throws IOException {
        JsonArrayFile open = file;
        try {
            if (open != null && unwritten.length() > 0) {
                file = null; // and stays so if this fails
                open.append(unwritten);
                file = open;
            }
        } finally {
            unwritten.setLength(0);
        }
    }

    private void addSpan(Happening happening, String category, String name, Object... details) {
        boolean queued = happening.queue() != 0;
        long track = queued ? queueTrack(happening.queue()) : threadTrack(happening.thread());
        if (!queued && happening.thread() < 0) {
            nameOnce(track,
                    (happening.client() > 0 ? "Helper of a group " : "Outside launches ") + -happening.thread());
        }
        addSpan(queued ? QUEUES : THREADS, track, category, name, happening.start(), happening.end(), details);
    }

    private void addSpan(int process, long track, String category, String name, long start, long end,
            Object... details) {
        unwritten.append(",\n{\"ph\":\"X\",\"pid\":").append(process).append(",\"tid\":").append(track)
                .append(",\"cat\":").append(quote(category)).append(",\"name\":").append(quote(name))
                .append(",\"ts\":").append(micros(start - origin)).append(",\"dur\":").append(micros(end - start))
                .append(",\"args\":{");
        for (int i = 0; i < details.length; i += 2) {
            Object value = details[i + 1];
            unwritten.append(i > 0 ? "," : "").append(quote(details[i].toString())).append(':')
                    .append(value instanceof Long || value instanceof Integer ? value : quote(value.toString()));
        }
        unwritten.append("}}");
    }

    private void nameOnce(long track, String name) {
        if (namedThreads.size() == MOST_REMEMBERED_THREADS) {
            namedThreads.clear();
        }
        if (namedThreads.add(track)) {
            unwritten.append(",\n").append(naming("thread_name", THREADS, track, name));
        }
    }

    private static long threadTrack(long thread) {
        return Math.abs(thread) * TRACK_KINDS + (thread < 0 ? 1 : 0);
    }

    private static long queueTrack(long queue) {
        return queue * TRACK_KINDS + 2;
    }

    private static String naming(String what, int process, long track, String name) {
        return "{\"ph\":\"M\",\"pid\":" + process + ",\"tid\":" + track + ",\"name\":\"" + what
                + "\",\"args\":{\"name\":" + quote(name) + "}}";
    }

    private static String micros(long nanos) {
        long positive = Math.max(nanos, 0);
        return positive / 1000 + "." + Long.toString(1000 + positive % 1000).substring(1);
    }
}
