/* The Kepts that Java holds as handles, and the native side of the class Loan, which knows where a launch's
 * arrays are. A stand-in is an array that is empty in Java, and stands for a Kept or for native memory. */
#ifndef MERAPI_BRIDGE_KEPT_ARRAYS_H
#define MERAPI_BRIDGE_KEPT_ARRAYS_H

#include "bridge/report.h"
#include "runtime/kept_move.h"

/* NULL when memory runs out. */
Kept *kept_arrays_new(void);
void kept_arrays_free(Kept *kept);

/* For when the library is unloaded. */
void kept_arrays_free_all(void);

/* The length that kernels see, which for a stand-in is not Java's. Accepts NULL. */
jsize kept_arrays_length(JNIEnv *env, jarray array);

/* Waits for those arrays among args that stay on the device or are stand-ins, and sets where they are. */
MUST_CHECK Status kept_arrays_attach(JNIEnv *env, jobject loan, LaunchArg *args, size_t count, Error *err);

/* Brings home the arrays in an ObjectTable, and frees their copies. */
MUST_CHECK Status kept_arrays_evict_among(JNIEnv *env, jobject loan, jobject table, Error *err);

/* Supplies the move's host. */
MUST_CHECK Status kept_arrays_move(JNIEnv *env, Kept *kept, KeptMove move, Report *report, Error *err);

MUST_CHECK Status kept_arrays_download(JNIEnv *env, Kept *kept, jarray array, Report *report, Error *err);

#endif
