#include "bridge/team_launch.h"

#include "bridge/java_arrays.h"
#include "bridge/native.h"

#include <stdlib.h>

typedef struct JavaTeamHost {
    TeamHost host;
    JNIEnv *env; /* of the launching thread */
} JavaTeamHost;

static HostArray *share(TeamHost *host, HostArray *array)
{
    JNIEnv *env = ((JavaTeamHost *)host)->env;
    return java_array((*env)->NewGlobalRef(env, (jobject)array));
}

static void unshare(TeamHost *host, HostArray *shared)
{
    JNIEnv *env = ((JavaTeamHost *)host)->env;
    (*env)->DeleteGlobalRef(env, (jobject)shared);
}

static void detach(TeamHost *host, ArrayHost *arrays)
{
    (void)host;
    free(arrays);
    (void)(*java.vm)->DetachCurrentThread(java.vm); /* it fails only with Java frames on the stack */
}

static Status attach(TeamHost *host, ArrayHost **arrays, Error *err)
{
    char name[] = "merapi-group-member";
    JavaVMAttachArgs how = {.version = JNI_VERSION_1_8, .name = name};
    void *env = NULL;
    if ((*java.vm)->AttachCurrentThreadAsDaemon(java.vm, &env, &how) != JNI_OK)
        return fail(err, STATUS_HOST, "the JVM refused a thread for this device");
    JavaArrays *opened = malloc(sizeof *opened);
    Status status = opened ? java_arrays_open(opened, env, err) : no_memory_for("a thread's arrays", err);
    if (status == STATUS_OK)
        *arrays = &opened->host;
    else
        detach(host, (ArrayHost *)opened);
    return status;
}

static Status read_team(JNIEnv *env, jobject object, Team *team, Error *err)
{
    jintArray devices = (*env)->GetObjectField(env, object, java.team_devices);
    jsize count = (*env)->GetArrayLength(env, devices);
    if (count < 1 || count > MAX_MEMBERS)
        return fail(err, STATUS_INVALID, "a group has 1 to %d devices", MAX_MEMBERS);
    jint indices[MAX_MEMBERS];
    (*env)->GetIntArrayRegion(env, devices, 0, count, indices);
    TRY(java_check(env, "read a group of devices", err));
    team->count = (size_t)count;
    team->always_splits = (*env)->GetBooleanField(env, object, java.team_always_splits);
    for (jsize i = 0; i < count; i++)
        TRY(native_find_device(indices[i], &team->members[i], err));
    return STATUS_OK;
}

/* The launch has ended either way, so without the memory for its story Java merely learns less. */
static void tell_member(JNIEnv *env, jobject object, size_t member, const TeamResult *shares)
{
    const Error *failure = &shares->failures[member];
    jstring cause = java_new_string(env, failure->status == STATUS_OK ? NULL : error_message(failure));
    if (!(*env)->ExceptionCheck(env))
        (*env)->CallVoidMethod(env, object, java.team_member_ended, (jint)member,
                               (jlong)shares->items[member], cause);
    (*env)->ExceptionClear(env);
    (*env)->DeleteLocalRef(env, cause);
}

static void tell(JNIEnv *env, jobject object, const Team *team, const TeamResult *shares)
{
    if (shares->reason[0] == '\0') {
        for (size_t i = 0; i < team->count; i++)
            tell_member(env, object, i, shares);
        return;
    }
    jstring reason = (*env)->NewStringUTF(env, shares->reason);
    if (reason)
        (*env)->SetObjectField(env, object, java.team_reason, reason);
    else
        (*env)->ExceptionClear(env);
}

Status team_launch(JNIEnv *env, jobject team, TeamLaunch job, LaunchResult *result, Report *report,
                   Error *err)
{
    JavaTeamHost host = {{share, unshare, attach, detach}, env};
    Team members = {.host = &host.host};
    TeamResult shares = {0};
    job.team = &members;
    *result = (LaunchResult){0};
    TRY(java_push_frame(env, 4, err));
    Status status = read_team(env, team, &members, err);
    if (status == STATUS_OK) {
        status = team_run(&job, result, &shares, err);
        tell(env, team, &members, &shares);
    }
    (*env)->PopLocalFrame(env, NULL);
    report->build_ns += shares.build_ns;
    for (size_t i = 0; i < members.count; i++)
        error_clear(&shares.failures[i]);
    return status;
}
