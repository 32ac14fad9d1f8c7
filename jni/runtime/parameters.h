/* What the driver says of the parameters of a kernel that was built with PARAMETERS_OPTION. */
#ifndef MERAPI_RUNTIME_PARAMETERS_H
#define MERAPI_RUNTIME_PARAMETERS_H

#include "runtime/program.h"

#define PARAMETERS_OPTION "-cl-kernel-arg-info"

/* As in the Java enum Parameter.Space. */
typedef enum ParameterSpace {
    PARAMETER_VALUE,
    PARAMETER_GLOBAL,
    PARAMETER_CONSTANT,
    PARAMETER_LOCAL
} ParameterSpace;

typedef struct Parameter {
    const char *name;
    const char *type; /* as declared, without qualifiers: uint*, real */
    ParameterSpace space;
    bool is_const;
} Parameter;

typedef struct Parameters {
    uint32_t count;
    Parameter *items;
    size_t required_group[3]; /* zeroes if any group will do */
} Parameters;

/* All that it points to is in arena. */
MUST_CHECK Status parameters_read(Program *program, Arena *arena, Parameters *parameters, Error *err);

#endif
