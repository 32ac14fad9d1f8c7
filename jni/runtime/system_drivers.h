/* Where an operating system keeps OpenCL. The folder of each system implements this. */
#ifndef MERAPI_RUNTIME_SYSTEM_DRIVERS_H
#define MERAPI_RUNTIME_SYSTEM_DRIVERS_H

#include "runtime/driver_list.h"

/* The loader's names, the usual one first. NULL ends them. */
extern const char *const system_loaders[];

/* Whether the diagnosis knows this system's files and commands. It knows those of Linux. */
extern const bool system_is_diagnosed;

typedef struct Lister {
    DriverList *list;
    Words *words;
    const char *hidden_by; /* for what is added now */
} Lister;

void system_drivers_add(Lister *lister, const char *root);

/* What driver_list.c offers to that function. */
void lister_add(const Lister *lister, DriverEntry entry);
void lister_add_icd_folder(const Lister *lister, const char *folder);

/* Returns err's message and clears it. */
const char *lister_problem(const Lister *lister, Error *err);

#endif
