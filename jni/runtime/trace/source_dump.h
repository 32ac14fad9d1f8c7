/* Saves the source of each program before the driver sees it, so that it outlives a compiler that crashes. */
#ifndef MERAPI_RUNTIME_TRACE_SOURCE_DUMP_H
#define MERAPI_RUNTIME_TRACE_SOURCE_DUMP_H

#include "base/error.h"

/* Called once, before any build. It takes over the path, which is that of an existing folder. */
void source_dump_choose(char *folder);

/* Does nothing unless a folder was chosen. A failure becomes a warning in the journal. */
void source_dump(const char *kernel_name, const char *source, const char *options);

#endif
