package io.merapi.tracing;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a viewer would show of a file in the Trace Event Format. */
final class TimelineFile {
    private TimelineFile() {
    }

    /** A bar on a track. Times are in nanoseconds. */
    record Span(String category, String name, long track, String trackName, long start, long end, Map<?, ?> details) {
        boolean contains(Span other) {
            return start <= other.start && other.end <= end;
        }

        long number(String detail) {
            return ((BigDecimal) details.get(detail)).longValueExact();
        }
    }

    static List<Span> read(Path file) throws IOException {
        List<?> listed = (List<?>) ((Map<?, ?>) Json.parse(Files.readString(file))).get("traceEvents");
        List<Map<?, ?>> events = listed.stream().<Map<?, ?>>map(event -> (Map<?, ?>) event).toList();
        Map<Object, String> trackNames = new HashMap<>();
        events.stream().filter(event -> "M".equals(event.get("ph")) && "thread_name".equals(event.get("name")))
                .forEach(event -> trackNames.put(event.get("tid"), (String) details(event).get("name")));
        return events.stream().filter(event -> "X".equals(event.get("ph"))).map(event -> new Span(
                (String) event.get("cat"), (String) event.get("name"), ((BigDecimal) event.get("tid")).longValueExact(),
                trackNames.get(event.get("tid")), nanos(event, "ts"), nanos(event, "ts") + nanos(event, "dur"),
                details(event))).toList();
    }

    private static Map<?, ?> details(Map<?, ?> event) {
        return (Map<?, ?>) event.get("args");
    }

    private static long nanos(Map<?, ?> event, String name) {
        return ((BigDecimal) event.get(name)).movePointRight(3).longValueExact();
    }
}
