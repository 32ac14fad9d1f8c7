/* What starting a child needs that Linux and macOS each do in their own way. */
#ifndef MERAPI_TOOLS_CLTEST_POSIX_VARIANT_H
#define MERAPI_TOOLS_CLTEST_POSIX_VARIANT_H

/* Keeps a child that hangs from outliving cltest, as far as it can. */
void variant_end_with_parent(void);

/* A descriptor for reading and writing, or -1 with errno set. */
int variant_nameless_file(void);

#endif
