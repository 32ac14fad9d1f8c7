package io.merapi.internal.source;

import io.merapi.OpenClKernel.LocalMemory;
import io.merapi.internal.opencl.Parameter;
import io.merapi.internal.opencl.Parameter.Space;
import io.merapi.internal.opencl.PrimitiveArrays;
import io.merapi.internal.opencl.SourceArgument;
import java.lang.invoke.MethodType;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.Collectors;

/** A kernel's parameter, counted from 1, and the Java values that fit it. */
record Slot(String kernelName, int number, Parameter parameter, ElementType type) {
    /** Refuses a parameter that no Java value fits. */
    Slot {
        boolean fits = parameter.space() == Space.VALUE ? type.isScalar() : !parameter.type().matches("image\\w+_t");
        if (!fits) {
            throw new IllegalArgumentException("parameter " + number + " of " + kernelName + " (" + parameter
                    + ") is neither a scalar nor a pointer; pass vectors, structs and pictures through a pointer");
        }
    }

    SourceArgument accept(Object value) {
        if (value == null) {
            throw refusal("is null");
        }
        return switch (parameter.space()) {
            case VALUE -> scalar(value);
            case LOCAL -> local(value);
            case GLOBAL, CONSTANT -> pointer(value);
        };
    }

    private SourceArgument scalar(Object value) {
        if (!type.carriers().contains(MethodType.methodType(value.getClass()).unwrap().returnType())) {
            throw mismatch(carriers(""), value);
        }
        return SourceArgument.value(value);
    }

    private SourceArgument local(Object value) {
        if (!(value instanceof LocalMemory memory)) {
            throw mismatch("LocalMemory", value);
        }
        requireWholeElements(memory.bytes());
        return SourceArgument.local(memory.bytes());
    }

    private SourceArgument pointer(Object value) {
        Class<?> element = value instanceof Buffer ? PrimitiveArrays.elementType(value)
                : value.getClass().componentType();
        if (element == null || !element.isPrimitive()
                || !(type.carriers().isEmpty() || type.carriers().contains(element) || value instanceof ByteBuffer)) {
            throw mismatch(type.carriers().isEmpty() ? "a primitive array or a direct buffer"
                    : carriers("[]") + " or a direct buffer of that type", value);
        }
        boolean written = parameter.space() == Space.GLOBAL && !parameter.isConst();
        if (value instanceof Buffer buffer) {
            check(buffer, written);
        } else {
            requireWholeElements(PrimitiveArrays.bytes(value));
        }
        return written ? SourceArgument.inOut(value) : SourceArgument.input(value);
    }

    private void check(Buffer buffer, boolean written) {
        if (!buffer.isDirect()) {
            throw refusal("is a buffer that is not direct; pass its array");
        }
        if (written && buffer.isReadOnly()) {
            throw refusal("is a read-only buffer, but the pointer is not const");
        }
        boolean seenAsBytes = buffer instanceof ByteBuffer
                && (type.bytes() == 1 || type.carriers().contains(byte.class));
        if (!seenAsBytes && PrimitiveArrays.orderOf(buffer) != ByteOrder.nativeOrder()) {
            throw refusal("is not in the device's byte order; use order(ByteOrder.nativeOrder())");
        }
        requireWholeElements((long) buffer.limit() * PrimitiveArrays.elementBytes(buffer));
    }

    private void requireWholeElements(long bytes) {
        if (bytes % type.bytes() != 0) {
            throw refusal("has " + bytes + " bytes, which is no multiple of " + type.bytes());
        }
    }

    private String carriers(String suffix) {
        return type.carriers().stream().map(carrier -> carrier + suffix).sorted().collect(Collectors.joining(" or "));
    }

    private IllegalArgumentException mismatch(String wanted, Object value) {
        Class<?> given = MethodType.methodType(value.getClass()).unwrap().returnType();
        return refusal("must be " + wanted + ", not " + (value instanceof Buffer
                ? "a buffer of " + PrimitiveArrays.elementType(value) : given.getSimpleName()));
    }

    private IllegalArgumentException refusal(String problem) {
        return new IllegalArgumentException(
                "argument " + number + " of " + kernelName + " (" + parameter + ") " + problem);
    }
}
