#include "bridge/kept_arrays.h"

#include "bridge/java_arrays.h"
#include "bridge/member.h"
#include "bridge/native.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct Listed {
    Kept kept;
    struct Listed *previous;
    struct Listed *next;
} Listed;

/* One argument's entries in the table of Loan.attach. */
typedef struct Place {
    jlong written;
    jlong handle;
    jlong bytes;
    jlong address;
    jlong page_locked;
} Place;

/* Until then, no launch need look for any. */
static atomic_bool stand_ins_seen;
static atomic_size_t kept_count;
static OsMutex all_lock = OS_MUTEX_INIT;
static Listed all = {.previous = &all, .next = &all};

Kept *kept_arrays_new(void)
{
    Listed *listed = malloc(sizeof *listed);
    if (!listed)
        return NULL;
    os_lock(&all_lock);
    *listed = (Listed){.previous = &all, .next = all.next};
    all.next->previous = listed;
    all.next = listed;
    kept_count++;
    os_unlock(&all_lock);
    return &listed->kept;
}

void kept_arrays_free(Kept *kept)
{
    Listed *listed = (Listed *)kept;
    os_lock(&all_lock);
    listed->previous->next = listed->next;
    listed->next->previous = listed->previous;
    kept_count--;
    os_unlock(&all_lock);
    kept_clear(kept);
    free(listed);
}

void kept_arrays_free_all(void)
{
    for (Listed *listed = all.next, *next; listed != &all; listed = next) {
        next = listed->next;
        kept_arrays_free(&listed->kept);
    }
}

jsize kept_arrays_length(JNIEnv *env, jarray array)
{
    jsize length = array ? (*env)->GetArrayLength(env, array) : 0;
    if (length > 0 || !array)
        return length;
    length = (*env)->CallStaticIntMethod(env, java.loan, java.loan_length_of, array);
    if ((*env)->ExceptionCheck(env)) { /* out of memory or stack; an empty array is safe */
        (*env)->ExceptionClear(env);
        return 0;
    }
    if (length > 0)
        atomic_store(&stand_ins_seen, true);
    return length;
}

static bool is_array(const LaunchArg *arg)
{
    return arg->kind == LAUNCH_ARRAY && arg->bytes > 0;
}

static bool is_stand_in(JNIEnv *env, const LaunchArg *arg)
{
    return is_array(arg) && atomic_load(&stand_ins_seen) &&
           (*env)->GetArrayLength(env, (jarray)arg->array) == 0;
}

static Status read_place(JNIEnv *env, const Place *place, LaunchArg *arg, Error *err)
{
    arg->kept = FROM_HANDLE(Kept, place->handle);
    arg->memory = FROM_HANDLE(uint8_t, place->address);
    arg->page_locked = place->page_locked;
    if (arg->memory)
        arg->bytes = (size_t)place->bytes;
    else if (is_stand_in(env, arg) && !(arg->kept && arg->kept->device))
        return fail(err, STATUS_INVALID, "the device does not hold the scratch array %s",
                    arg->name ? arg->name : "");
    return STATUS_OK;
}

static Status ask_places(JNIEnv *env, jobject loan, LaunchArg *args, size_t count, Place *places, Error *err)
{
    jsize entries = (jsize)(count * sizeof *places / sizeof(jlong));
    jobjectArray arrays = (*env)->NewObjectArray(env, (jsize)count, java.object, NULL);
    jlongArray table = arrays ? (*env)->NewLongArray(env, entries) : NULL;
    if (!table)
        return java_failure(env, "find the arrays that stay on the device", err);
    for (size_t i = 0; i < count; i++) {
        places[i].written = args[i].written;
        if (is_array(&args[i]))
            (*env)->SetObjectArrayElement(env, arrays, (jsize)i, (jarray)args[i].array);
    }
    primitive_array_write(env, TYPE_LONG, table, entries, places);
    (*env)->CallVoidMethod(env, loan, java.loan_attach, arrays, table);
    TRY(java_check(env, "find the arrays that stay on the device", err));
    primitive_array_read(env, TYPE_LONG, table, entries, places);
    for (size_t i = 0; i < count; i++)
        if (is_array(&args[i]))
            TRY(read_place(env, &places[i], &args[i], err));
    return STATUS_OK;
}

/* Asked only once the launch has its claim, since another thread may keep an array until then. */
static bool may_keep(JNIEnv *env, jobject loan)
{
    return kept_count > 0 || (*env)->GetBooleanField(env, loan, java.loan_keeps);
}

Status kept_arrays_attach(JNIEnv *env, jobject loan, LaunchArg *args, size_t count, Error *err)
{
    bool keeps = may_keep(env, loan);
    bool needed = false;
    for (size_t i = 0; i < count && !needed; i++)
        needed = keeps ? is_array(&args[i]) : is_stand_in(env, &args[i]);
    if (!needed)
        return STATUS_OK;
    TRY(java_push_frame(env, 2, err));
    Place *places = calloc(count, sizeof *places);
    Status status = places ? ask_places(env, loan, args, count, places, err)
                           : no_memory_for("the kernel's arguments", err);
    free(places);
    (*env)->PopLocalFrame(env, NULL);
    return status;
}

Status kept_arrays_evict_among(JNIEnv *env, jobject loan, jobject table, Error *err)
{
    if (!may_keep(env, loan))
        return STATUS_OK;
    (*env)->CallVoidMethod(env, loan, java.loan_evict_among, table);
    return java_check(env, "bring arrays home from the device", err);
}

Status kept_arrays_move(JNIEnv *env, Kept *kept, KeptMove move, Report *report, Error *err)
{
    JavaArrays arrays;
    TRY(java_arrays_open(&arrays, env, err));
    move.host = &arrays.host;
    LaunchResult result;
    Status status = kept_move(kept, &move, &result, err);
    report_add_launch(report, &result);
    return status;
}

Status kept_arrays_download(JNIEnv *env, Kept *kept, jarray array, Report *report, Error *err)
{
    JavaArrays arrays;
    LaunchResult result = {0};
    Status status = java_arrays_open(&arrays, env, err);
    if (status == STATUS_OK)
        status = launch_download(kept, &arrays.host, java_array(array), &result, err);
    report_add_launch(report, &result);
    if (status == STATUS_OK)
        return STATUS_OK;
    report->host_changed = true; /* without these results nothing can run in the device's place */
    return fail(err, status, "an array cannot be brought home from the device: %s", error_message(err));
}
