package io.merapi.internal.opencl;

import java.nio.Buffer;
import java.util.List;

/** An argument of a kernel in OpenCL C. The native library reads the fields. */
public final class SourceArgument {
    private final Object array;
    private final boolean written;
    private final boolean local;
    /** Of an array, those of one element. */
    private final long bytes;
    private final long bits;

    private SourceArgument(Object array, boolean written, boolean local, long bytes, long bits) {
        this.array = array;
        this.written = written;
        this.local = local;
        this.bytes = bytes;
        this.bits = bits;
    }

    /** Returns a scalar of a boxed primitive's type. A {@code Boolean} takes one byte. */
    public static SourceArgument value(Object boxed) {
        if (boxed instanceof Float number) {
            return scalar(Float.BYTES, Float.floatToRawIntBits(number));
        } else if (boxed instanceof Double number) {
            return scalar(Double.BYTES, Double.doubleToRawLongBits(number));
        } else if (boxed instanceof Long number) {
            return scalar(Long.BYTES, number);
        } else if (boxed instanceof Integer number) {
            return scalar(Integer.BYTES, number);
        } else if (boxed instanceof Short number) {
            return scalar(Short.BYTES, number);
        } else if (boxed instanceof Character character) {
            return scalar(Character.BYTES, character);
        } else if (boxed instanceof Byte number) {
            return scalar(Byte.BYTES, number);
        } else if (boxed instanceof Boolean truth) {
            return scalar(1, truth ? 1 : 0);
        }
        throw new IllegalArgumentException(boxed + " is no primitive value");
    }

    /** Returns a buffer with the elements of a primitive array or a direct buffer, which the kernel must not write. */
    public static SourceArgument input(Object array) {
        return new SourceArgument(array, false, false, PrimitiveArrays.elementBytes(array), 0);
    }

    /** Returns a buffer that comes back. It goes up too, so that elements which the kernel skips keep their values. */
    public static SourceArgument inOut(Object array) {
        return new SourceArgument(array, true, false, PrimitiveArrays.elementBytes(array), 0);
    }

    /** Returns local memory, whose contents are undefined. */
    public static SourceArgument local(long bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("local memory cannot have " + bytes + " bytes");
        }
        return new SourceArgument(null, false, true, Math.max(1, bytes), 0);
    }

    /** Replaces each direct buffer with the array that stands for its memory in this thread's launch. */
    static SourceArgument[] withStandIns(List<SourceArgument> arguments) {
        SourceArgument[] all = List.copyOf(arguments).toArray(new SourceArgument[0]);
        BufferSurvey.forget();
        for (SourceArgument argument : all) {
            if (argument.array instanceof Buffer buffer) {
                BufferSurvey.view(buffer);
            }
        }
        for (int i = 0; i < all.length; i++) {
            if (all[i].array instanceof Buffer buffer) {
                BufferView view = BufferSurvey.view(buffer);
                if (view.window != null && view.window.offset() != 0) {
                    throw new IllegalArgumentException("argument " + (i + 1) + " starts in the middle of another one "
                            + "or of a kept buffer; pass that buffer and an offset");
                }
                all[i] = all[i].written ? inOut(view.memory) : input(view.memory);
            }
        }
        return all;
    }

    private static SourceArgument scalar(int bytes, long bits) {
        return new SourceArgument(null, false, false, bytes, bits);
    }
}
