package io.merapi.internal.source;

import io.merapi.Device;
import io.merapi.DeviceException;
import io.merapi.Range;
import io.merapi.internal.SourceKernel;
import io.merapi.internal.opencl.Parameter;
import io.merapi.internal.opencl.SourceArgument;
import java.util.List;

/** A driver names a {@code typedef} without saying what it is, so a kernel is appended that asks the compiler. */
final class TypeProbe {
    /** What the compiler's classification gives: from integer over char and enum to bool, and then floating point. */
    private static final int FIRST_INTEGER_CLASS = 1;
    private static final int LAST_INTEGER_CLASS = 4;
    private static final int FLOAT_CLASS = 8;

    private TypeProbe() {
    }

    /** Returns the type of each parameter, or of what it points to. */
    static List<ElementType> typesOf(Device device, String source, String options, List<Parameter> parameters) {
        List<String> defined = parameters.stream().map(Parameter::baseType)
                .filter(name -> ElementType.builtIn(name).isEmpty()).distinct().toList();
        long[] answers = defined.isEmpty() ? new long[0] : ask(device, source, options, defined);
        return parameters.stream().map(Parameter::baseType).map(name -> ElementType.builtIn(name).orElseGet(() -> {
            int at = 2 * defined.indexOf(name);
            long kind = answers[at + 1];
            return ElementType.measured(answers[at], kind >= FIRST_INTEGER_CLASS && kind <= LAST_INTEGER_CLASS,
                    kind == FLOAT_CLASS);
        })).toList();
    }

    /** Returns a size and a class for each type. Where the compiler cannot tell, they are zero. */
    private static long[] ask(Device device, String source, String options, List<String> types) {
        StringBuilder probe = new StringBuilder(source);
        probe.append("\n\n__kernel void merapi_probe(__global long *merapi_answer) {\n");
        for (String type : types) {
            probe.append("*merapi_answer++ = sizeof(%1$s); *merapi_answer++ = __builtin_classify_type(*(%1$s *) 0);\n"
                    .formatted(type));
        }
        long[] answers = new long[2 * types.size()];
        try {
            new SourceKernel(device, probe + "}\n", "merapi_probe", options)
                    .execute(Range.of(1), List.of(SourceArgument.inOut(answers)));
            return answers;
        } catch (DeviceException cannotTell) {
            return new long[answers.length];
        }
    }
}
