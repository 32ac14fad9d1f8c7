#ifndef MERAPI_TOOLS_CLTEST_EXPLAIN_H
#define MERAPI_TOOLS_CLTEST_EXPLAIN_H

#include <stdbool.h>

/* Prints what an OpenCL error code means, given its number or its name. False if it knows of no such code. */
bool explain(const char *code, bool as_json);

#endif
