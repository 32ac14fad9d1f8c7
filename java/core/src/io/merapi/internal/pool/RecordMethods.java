package io.merapi.internal.pool;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Set;

/** Takes equals, hashCode and toString out of a class file. A record's name its class, so no hidden copy verifies. */
final class RecordMethods {
    private static final Set<String> NAMES = Set.of("equals", "hashCode", "toString");
    private static final int HEADER_BYTES = 8;
    private static final int UTF8 = 1;
    private static final int LONG = 5;
    private static final int DOUBLE = 6;
    /** The bytes that follow each tag of the constant pool. */
    private static final int[] CONSTANT_BYTES = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

    private RecordMethods() {
    }

    static byte[] strip(byte[] classFile) {
        ByteBuffer in = ByteBuffer.wrap(classFile).position(HEADER_BYTES);
        String[] texts = readConstants(in);
        skip(in, 3 * Short.BYTES); // flags, class and superclass
        skip(in, in.getChar() * Short.BYTES); // interfaces
        for (int fields = in.getChar(); fields > 0; fields--) {
            readMember(in);
        }
        int countAt = in.position();
        int count = in.getChar();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(classFile, 0, in.position());
        char kept = 0;
        for (int method = 0; method < count; method++) {
            int start = in.position();
            if (!NAMES.contains(texts[readMember(in)])) {
                out.write(classFile, start, in.position() - start);
                kept++;
            }
        }
        out.write(classFile, in.position(), in.remaining());
        return ByteBuffer.wrap(out.toByteArray()).putChar(countAt, kept).array();
    }

    private static String[] readConstants(ByteBuffer in) {
        String[] texts = new String[in.getChar()];
        int index = 1;
        while (index < texts.length) {
            int tag = in.get();
            int length = tag == UTF8 ? in.getChar() : CONSTANT_BYTES[tag];
            if (tag == UTF8) {
                texts[index] = new String(in.array(), in.position(), length, StandardCharsets.ISO_8859_1);
            }
            skip(in, length);
            index += tag == LONG || tag == DOUBLE ? 2 : 1;
        }
        return texts;
    }

    /** Returns the index of its name. */
    private static int readMember(ByteBuffer in) {
        skip(in, Short.BYTES); // flags
        int name = in.getChar();
        skip(in, Short.BYTES); // descriptor
        for (int attributes = in.getChar(); attributes > 0; attributes--) {
            skip(in, Short.BYTES);
            skip(in, in.getInt());
        }
        return name;
    }

    private static void skip(ByteBuffer in, int bytes) {
        in.position(in.position() + bytes);
    }
}
