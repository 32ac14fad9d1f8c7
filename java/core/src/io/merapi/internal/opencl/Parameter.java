package io.merapi.internal.opencl;

import java.util.Locale;

/**
 * A parameter of a kernel in OpenCL C, as the driver describes it.
 *
 * @param type as declared, without qualifiers, such as {@code uint*} or {@code real}
 */
public record Parameter(String name, String type, Space space, boolean isConst) {
    /** In the order of the native library's ParameterSpace. */
    public enum Space { VALUE, GLOBAL, CONSTANT, LOCAL }

    /** Returns the type without a star. */
    public String baseType() {
        return type.replace("*", "").strip();
    }

    @Override
    public String toString() {
        return (space == Space.VALUE ? "" : space.name().toLowerCase(Locale.ROOT) + " ")
                + (isConst && space == Space.GLOBAL ? "const " : "") + type + " " + name;
    }
}
