/* The programs built from one Plan's source, with different settings and for different devices. */
#ifndef MERAPI_RUNTIME_PLAN_PROGRAMS_H
#define MERAPI_RUNTIME_PLAN_PROGRAMS_H

#include "base/os.h"
#include "runtime/program.h"

#include <stdatomic.h>

typedef struct BuiltProgram BuiltProgram;

/* Thread-safe. */
typedef struct PlanPrograms {
    const Plan *plan;
    OsMutex lock;
    Arena arena;
    BuiltProgram *built;
    /* The last build's time, less what has been spent in makeshifts since. */
    atomic_int_least64_t patience_ns;
    atomic_bool has_unused_program;
} PlanPrograms;

typedef struct ProgramWish {
    const Device *device;
    const uint8_t *settings; /* the most that the launch allows: a digit's value for each Setting */
    const uint8_t *verdicts; /* by fact; a program that lacks only unreached ones is as good */
    bool is_urgent;          /* the launch is large enough to be worth a build by itself */
} ProgramWish;

typedef struct ProgramChoice {
    Program *program;        /* owned by the PlanPrograms */
    const uint8_t *settings; /* those that it was built with */
    bool is_makeshift;       /* a better one may yet be built */
} ProgramChoice;

/* For the process: every wish is urgent. For tests, whose launches are small. */
void plan_programs_always_rebuild(void);

/* Builds what is wished for, and adds the time taken. A program that is right for the launch but keeps more
 * checks has to do once the device has its share, and until makeshifts have run as long as a build takes. */
MUST_CHECK Status plan_programs_get(PlanPrograms *programs, const ProgramWish *wish, ProgramChoice *choice,
                                    uint64_t *build_ns, Error *err);

bool plan_programs_are_patient(PlanPrograms *programs);

void plan_programs_note_launch(PlanPrograms *programs, bool was_makeshift, uint64_t kernel_ns);

void plan_programs_free(PlanPrograms *programs);

#endif
