package io.merapi.tracing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads objects, arrays, strings and numbers, and fails on anything that RFC 8259 forbids. */
final class Json {
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?");
    private static final Pattern CHARACTER =
            Pattern.compile("([^\"\\\\\\x00-\\x1f])|\\\\([\"\\\\/bfnrt])|\\\\u(\\p{XDigit}{4})");

    private final String text;
    private int at;

    private Json(String text) {
        this.text = text;
    }

    static Object parse(String text) {
        Json json = new Json(text.stripTrailing());
        Object value = json.value();
        assertEquals("", json.text.substring(json.at));
        return value;
    }

    private Object value() {
        if (skip('{')) {
            Map<String, Object> members = new LinkedHashMap<>();
            until('}', () -> {
                String name = (String) value();
                assertTrue(skip(':'), this::rest);
                assertNull(members.put(name, value()), name);
            });
            return members;
        }
        if (skip('[')) {
            List<Object> elements = new ArrayList<>();
            until(']', () -> elements.add(value()));
            return elements;
        }
        return skip('"') ? string() : new BigDecimal(take(NUMBER).group());
    }

    private void until(char end, Runnable element) {
        for (boolean first = true; !skip(end); first = false) {
            assertTrue(first || skip(','), this::rest);
            element.run();
        }
    }

    private String string() {
        StringBuilder string = new StringBuilder();
        while (text.charAt(at) != '"') {
            Matcher character = take(CHARACTER);
            if (character.group(2) != null) {
                string.append("\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(character.group(2))));
            } else if (character.group(3) != null) {
                string.append((char) Integer.parseInt(character.group(3), 16));
            } else {
                string.append(character.group(1));
            }
        }
        at++;
        return string.toString();
    }

    private Matcher take(Pattern pattern) {
        Matcher matcher = pattern.matcher(text).region(at, text.length());
        assertTrue(matcher.lookingAt(), this::rest);
        at = matcher.end();
        return matcher;
    }

    private boolean skip(char wanted) {
        while (" \t\r\n".indexOf(text.charAt(at)) >= 0) {
            at++;
        }
        boolean found = text.charAt(at) == wanted;
        at += found ? 1 : 0;
        return found;
    }

    private String rest() {
        return "no JSON: " + text.substring(at);
    }
}
