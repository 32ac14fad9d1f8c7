/* The inside of a Program, for the rest of the runtime. */
#ifndef MERAPI_RUNTIME_PROGRAM_INTERNAL_H
#define MERAPI_RUNTIME_PROGRAM_INTERNAL_H

#include "runtime/kernel_pool.h"
#include "runtime/program_cache.h"
#include "runtime/widening.h"

#include <stdatomic.h>

struct Program {
    const Device *device;
    Arena arena; /* owns the key's strings */
    ProgramKey key;
    atomic_size_t owners;
    atomic_bool build_is_claimed;
    cl_program handle;
    cl_uint parameter_count;
    size_t max_group_items;
    cl_ulong own_local_bytes; /* of its local variables */
    size_t group_multiple;
    cl_ulong private_bytes;
    KernelPool kernels;
    Widening widening;
};

/* Builds it, whatever the cache holds. The caller is its one owner. */
MUST_CHECK Status program_build(const Device *device, const ProgramKey *key, Program **program, Error *err);

#endif
