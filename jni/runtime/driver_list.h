/* Which drivers the machine's files and variables name. It opens none of them. */
#ifndef MERAPI_RUNTIME_DRIVER_LIST_H
#define MERAPI_RUNTIME_DRIVER_LIST_H

#include "runtime/words.h"

#define VENDORS_FOLDER "/etc/OpenCL/vendors"

enum {
    MAX_DRIVERS = 96
};

typedef enum DriverSource {
    SOURCE_ICD_FILE,
    SOURCE_REGISTRY,
    SOURCE_VARIABLE,
    SOURCE_COMMAND_LINE,
    SOURCE_USUAL /* nothing names it, and it may well be absent */
} DriverSource;

typedef struct DriverEntry {
    DriverSource source;
    const char *origin;    /* the file, key, variable or option that names it; NULL for SOURCE_USUAL */
    const char *library;   /* NULL exactly if there is a problem */
    const char *problem;   /* why origin names no library */
    const char *hidden_by; /* the variable that keeps it from being used, or NULL */
    bool untidy;           /* the file holds more than the name and a line feed, which loaders misread */
} DriverEntry;

typedef struct DriverList {
    size_t count;
    DriverEntry entries[MAX_DRIVERS];
} DriverList;

/* In the order in which they are tried. root stands before the system's folder, and is "" but in tests. */
void driver_list_make(DriverList *list, const char *root, Words *words);

#endif
