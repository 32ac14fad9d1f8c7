/* What the parts of the diagnosis share. */
#ifndef MERAPI_RUNTIME_DIAGNOSIS_CHECKS_H
#define MERAPI_RUNTIME_DIAGNOSIS_CHECKS_H

#include "runtime/diagnosis/diagnosis.h"

#define SAY(diagnosis, ...) words_printf(&(diagnosis)->machine->words, __VA_ARGS__)

#define EACH_DRIVER(driver, diagnosis) \
    for (const Driver *driver = (diagnosis)->machine->drivers; /* NOLINT(bugprone-macro-parentheses) */ \
         (driver) < (diagnosis)->machine->drivers + (diagnosis)->machine->driver_count; (driver)++)

void check_loaders(Diagnosis *diagnosis);
void check_drivers(Diagnosis *diagnosis);
void check_hardware(Diagnosis *diagnosis);
void check_variables(Diagnosis *diagnosis);

/* Whether discovery has a usable GPU of this vendor's. */
bool is_seen(const Diagnosis *diagnosis, const Vendor *vendor);

/* Whether one is on the bus, and none is seen. */
bool is_missed(const Diagnosis *diagnosis, const Vendor *vendor);

bool has_driver_of(const Diagnosis *diagnosis, const Vendor *vendor);

/* Whether this is PoCL, and it has been told to use a server. */
bool asks_a_server(const Vendor *vendor);

/* commands.c. Each is NULL if there is no such command. */
const char *quoted(Diagnosis *diagnosis, const char *word);
const char *command_to_install(Diagnosis *diagnosis, const char *package, bool again);
const char *command_to_install_driver(Diagnosis *diagnosis, const Vendor *vendor, bool again);
const char *command_to_install_without_root(Diagnosis *diagnosis, const Vendor *vendor);
const char *command_to_write(Diagnosis *diagnosis, const char *line, const char *file);

/* Makes a vendors folder of the user's own, with the drivers that do no harm, and points the loader at it. */
const char *command_for_own_vendors(Diagnosis *diagnosis);

#endif
