/* Each class loader has its own copy of the library. The copies in use have different numbers, from 0. */
#ifndef MERAPI_BRIDGE_LIBRARY_COPY_H
#define MERAPI_BRIDGE_LIBRARY_COPY_H

/* Takes the lowest that is free. No two copies may call this at once. */
unsigned library_copy_take_number(void);

void library_copy_return_number(void);

#endif
