/* Pins are JNI's critical sections. What only Java can tell comes from the class Collector. */
#include "bridge/java_arrays.h"

#include "base/os.h"
#include "runtime/launch.h"

#include <stdatomic.h>

static const char collector_name[] = "io/merapi/internal/opencl/Collector";

enum {
    MAX_TRACKED_ARRAYS = 64,
    /* What Collector.forcedWay returns besides a TransferWay. */
    WAY_NOT_FORCED = -1,
    WAY_MISSPELT = -2
};

/* Weak, so that tracking keeps nothing alive. */
typedef struct Tracked {
    jweak array;
    size_t bytes;
    uint64_t identity;
    uint64_t last_seen;
} Tracked;

/* The same for all threads. The class is held weakly, so that its loader can be collected; a launch runs
 * inside that loader's code, and keeps it alive. */
typedef struct Jvm {
    jweak collector;
    jmethodID epoch;
    jmethodID tolerates_long_pins;
    bool pins_copy;
    jint forced_way;
    jint forced_slices;
} Jvm;

/* Never held while a pin is, nor across a call of Java code. */
static OsMutex mutex = OS_MUTEX_INIT;
static Tracked tracked[MAX_TRACKED_ARRAYS];
static uint64_t sightings;
static Jvm jvm;
static atomic_bool jvm_known;

static JNIEnv *env_of(const ArrayHost *host)
{
    return ((const JavaArrays *)host)->env;
}

/* Whether the last call threw. Such an exception says only that the answer is unknown. */
static bool threw(JNIEnv *env)
{
    if (!(*env)->ExceptionCheck(env))
        return false;
    (*env)->ExceptionClear(env);
    return true;
}

HostArray *java_array(jarray array)
{
    return (HostArray *)array;
}

static uint8_t *pin(ArrayHost *host, HostArray *array)
{
    JNIEnv *env = env_of(host);
    uint8_t *elements = (*env)->GetPrimitiveArrayCritical(env, (jarray)array, NULL);
    if (!elements)
        threw(env);
    return elements;
}

static void unpin(ArrayHost *host, HostArray *array, uint8_t *elements, bool changed)
{
    JNIEnv *env = env_of(host);
    (*env)->ReleasePrimitiveArrayCritical(env, (jarray)array, elements, changed ? 0 : JNI_ABORT);
}

static Tracked *find_or_track(JNIEnv *env, jarray array, size_t bytes)
{
    Tracked *oldest = tracked;
    for (Tracked *entry = tracked; entry < tracked + MAX_TRACKED_ARRAYS; entry++) {
        if (entry->array && entry->bytes == bytes && (*env)->IsSameObject(env, entry->array, array))
            return entry;
        if (entry->last_seen < oldest->last_seen)
            oldest = entry;
    }
    jweak reference = (*env)->NewWeakGlobalRef(env, array);
    if (threw(env) || !reference)
        return NULL;
    if (oldest->array)
        (*env)->DeleteWeakGlobalRef(env, oldest->array);
    *oldest = (Tracked){.array = reference, .bytes = bytes, .identity = ++sightings};
    return oldest;
}

static uint64_t identify(ArrayHost *host, HostArray *array, size_t bytes)
{
    uint64_t identity = IDENTITY_UNKNOWN;
    os_lock(&mutex);
    Tracked *entry = find_or_track(env_of(host), (jarray)array, bytes);
    if (entry) {
        entry->last_seen = ++sightings;
        identity = entry->identity;
    }
    os_unlock(&mutex);
    return identity;
}

/* 0 if the array has died, or is no longer tracked. */
static size_t bytes_of_living(JNIEnv *env, uint64_t identity)
{
    size_t bytes = 0;
    os_lock(&mutex);
    for (const Tracked *entry = tracked; entry < tracked + MAX_TRACKED_ARRAYS; entry++)
        if (entry->array && entry->identity == identity && !(*env)->IsSameObject(env, entry->array, NULL))
            bytes = entry->bytes;
    os_unlock(&mutex);
    return bytes;
}

static uint64_t epoch(ArrayHost *host, uint64_t identity)
{
    JNIEnv *env = env_of(host);
    size_t bytes = bytes_of_living(env, identity);
    if (bytes == 0)
        return EPOCH_UNKNOWN;
    jlong answer = (*env)->CallStaticLongMethod(env, jvm.collector, jvm.epoch, (jlong)bytes);
    return threw(env) ? EPOCH_UNKNOWN : (uint64_t)answer;
}

static bool tolerates_long_pins(ArrayHost *host)
{
    JNIEnv *env = env_of(host);
    jboolean answer = (*env)->CallStaticBooleanMethod(env, jvm.collector, jvm.tolerates_long_pins);
    return !threw(env) && answer;
}

/* -Xcheck:jni hands out copies while saying that it does not, but two copies cannot be at one address. */
static bool probe_pins(JNIEnv *env, bool *pins_copy)
{
    jintArray array = (*env)->NewIntArray(env, 1);
    if (threw(env) || !array)
        return false;
    void *first = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    void *second = first ? (*env)->GetPrimitiveArrayCritical(env, array, NULL) : NULL;
    *pins_copy = first != second;
    if (second)
        (*env)->ReleasePrimitiveArrayCritical(env, array, second, JNI_ABORT);
    if (first)
        (*env)->ReleasePrimitiveArrayCritical(env, array, first, JNI_ABORT);
    return !threw(env) && second;
}

static bool find_method(JNIEnv *env, jclass owner, const char *name, const char *descriptor,
                        jmethodID *method)
{
    *method = (*env)->GetStaticMethodID(env, owner, name, descriptor);
    return !threw(env) && *method;
}

static bool ask_jvm(JNIEnv *env, Jvm *answers)
{
    jclass collector = (*env)->FindClass(env, collector_name);
    jmethodID forced_way = NULL;
    jmethodID forced_slices = NULL;
    if (threw(env) || !find_method(env, collector, "forcedWay", "()I", &forced_way) ||
        !find_method(env, collector, "forcedSlices", "()I", &forced_slices) ||
        !find_method(env, collector, "epoch", "(J)J", &answers->epoch) ||
        !find_method(env, collector, "toleratesLongPins", "()Z", &answers->tolerates_long_pins))
        return false;
    answers->forced_way = (*env)->CallStaticIntMethod(env, collector, forced_way);
    if (threw(env))
        return false;
    answers->forced_slices = (*env)->CallStaticIntMethod(env, collector, forced_slices);
    if (threw(env) || !probe_pins(env, &answers->pins_copy))
        return false;
    answers->collector = (*env)->NewWeakGlobalRef(env, collector);
    return !threw(env) && answers->collector;
}

static Status learn_jvm(JNIEnv *env, Error *err)
{
    Jvm answers = {0};
    bool answered = false;
    if ((*env)->PushLocalFrame(env, 4) == JNI_OK) {
        answered = ask_jvm(env, &answers);
        (*env)->PopLocalFrame(env, NULL);
    }
    if (threw(env) || !answered)
        return fail(err, STATUS_HOST, "the JVM could not set up %s", collector_name);
    os_lock(&mutex);
    if (atomic_load(&jvm_known)) {
        (*env)->DeleteWeakGlobalRef(env, answers.collector);
    } else {
        jvm = answers;
        atomic_store(&jvm_known, true);
    }
    os_unlock(&mutex);
    return STATUS_OK;
}

static uint64_t identity_hash(ArrayHost *host, HostArray *array)
{
    JNIEnv *env = env_of(host);
    jclass system = (*env)->FindClass(env, "java/lang/System");
    jmethodID method =
        system ? (*env)->GetStaticMethodID(env, system, "identityHashCode", "(Ljava/lang/Object;)I") : NULL;
    jint hash = method ? (*env)->CallStaticIntMethod(env, system, method, (jarray)array) : 0;
    if (threw(env)) /* the launch has succeeded, and the profile can do without */
        hash = 0;
    (*env)->DeleteLocalRef(env, system);
    return (uint32_t)hash;
}

Status java_arrays_open(JavaArrays *arrays, JNIEnv *env, Error *err)
{
    if (!atomic_load(&jvm_known))
        TRY(learn_jvm(env, err));
    if (jvm.forced_way == WAY_MISSPELT)
        return fail(err, STATUS_INVALID, "-Dmerapi.transfer must be auto, staged, in-place or shared");
    bool forced = jvm.forced_way != WAY_NOT_FORCED;
    arrays->env = env;
    arrays->host = (ArrayHost){
        .pins_copy = jvm.pins_copy,
        .forces_way = forced,
        .forced_way = forced ? (TransferWay)jvm.forced_way : WAY_STAGED,
        .forced_slices = (uint32_t)jvm.forced_slices,
        .pin = pin,
        .unpin = unpin,
        .fingerprint = identity_hash,
        .identify = identify,
        .epoch = epoch,
        .tolerates_long_pins = tolerates_long_pins,
    };
    return STATUS_OK;
}

JNIEXPORT jlong JNICALL Java_io_merapi_internal_opencl_Collector_bytesMoved(JNIEnv *env, jclass owner,
                                                                            jint way);

JNIEXPORT jlong JNICALL Java_io_merapi_internal_opencl_Collector_bytesMoved(JNIEnv *env, jclass owner,
                                                                            jint way)
{
    (void)env;
    (void)owner;
    return way >= 0 && way < WAY_COUNT ? (jlong)launch_bytes_moved((TransferWay)way) : 0;
}
