/* The programs built from one Plan's sources, with different settings and for different devices. */
#ifndef MERAPI_RUNTIME_PLAN_PROGRAMS_H
#define MERAPI_RUNTIME_PLAN_PROGRAMS_H

#include "base/os.h"
#include "runtime/program.h"

typedef struct BuiltProgram BuiltProgram;

/* Thread-safe. */
typedef struct PlanPrograms {
    const Plan *plan;
    OsMutex lock;
    Arena arena;
    BuiltProgram *built;
} PlanPrograms;

typedef struct ProgramWish {
    const Device *device;
    const uint8_t *settings; /* the most that the launch allows: a digit's value for each Setting */
    const uint8_t *verdicts; /* by fact; a program that lacks only unreached ones is as good */
} ProgramWish;

typedef struct ProgramChoice {
    Program *program;        /* owned by the PlanPrograms */
    const uint8_t *settings; /* those that it was built with */
} ProgramChoice;

/* Builds what is wished for, and adds the time taken. Once a device has its share of programs, the best of
 * those that are right for the launch has to do. */
MUST_CHECK Status plan_programs_get(PlanPrograms *programs, const ProgramWish *wish, ProgramChoice *choice,
                                    uint64_t *build_ns, Error *err);

void plan_programs_free(PlanPrograms *programs);

#endif
