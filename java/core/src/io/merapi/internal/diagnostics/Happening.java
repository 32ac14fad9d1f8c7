package io.merapi.internal.diagnostics;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** An entry of the native journal, as {@code jni/runtime/trace/journal.h} describes it. Times are nanoTime's. */
record Happening(Kind kind, long thread, long client, long queue, long start, long end, long first, long second,
        long third, String subject, String text) {
    private static final Kind[] KINDS = Kind.values();

    enum Kind { WARNING, CALL, TRANSLATION, BUILD, HOST_COPY, QUEUE, KERNEL, TRANSFER, ARRAY, OBJECTS }

    static ByteBuffer wrap(byte[] journal) {
        return ByteBuffer.wrap(journal).order(ByteOrder.nativeOrder());
    }

    static Happening read(ByteBuffer journal, long clockOffset) {
        return new Happening(KINDS[(int) journal.getLong()], journal.getLong(), journal.getLong(), journal.getLong(),
                journal.getLong() + clockOffset, journal.getLong() + clockOffset, journal.getLong(), journal.getLong(),
                journal.getLong(), readText(journal), readText(journal));
    }

    private static String readText(ByteBuffer journal) {
        int start = journal.position();
        int length = 0;
        while (journal.get() != 0) {
            length++;
        }
        return new String(journal.array(), start, length, StandardCharsets.UTF_8);
    }
}
