/* The methods of io.merapi.internal.diagnostics.Journal. */
#include "bridge/java.h"
#include "runtime/trace/call_log.h"
#include "runtime/trace/journal.h"
#include "runtime/trace/source_dump.h"

#include <stdlib.h>

#define JOURNAL(Result, name) JNIEXPORT Result JNICALL Java_io_merapi_internal_diagnostics_Journal_##name

JOURNAL(jboolean, start)(JNIEnv *env, jclass journal, jint topics, jbyteArray dump_folder)
{
    (void)journal;
    if (dump_folder) {
        jsize length = (*env)->GetArrayLength(env, dump_folder);
        char *path = calloc((size_t)length + 1, 1);
        if (!path)
            return JNI_FALSE;
        (*env)->GetByteArrayRegion(env, dump_folder, 0, length, (jbyte *)path);
        source_dump_choose(path);
    }
    journal_topics = (unsigned)topics;
    return JNI_TRUE;
}

JOURNAL(jlong, now)(JNIEnv *env, jclass journal)
{
    (void)env;
    (void)journal;
    return (jlong)os_nanoseconds();
}

JOURNAL(void, setAuthor)(JNIEnv *env, jclass journal, jlong thread, jbyteArray subject_bytes)
{
    (void)journal;
    char subject[SUBJECT_BYTES] = "";
    jsize length = subject_bytes ? (*env)->GetArrayLength(env, subject_bytes) : 0;
    jsize shown = length < SUBJECT_BYTES ? length : SUBJECT_BYTES - 1;
    if (shown > 0)
        (*env)->GetByteArrayRegion(env, subject_bytes, length - shown, shown, (jbyte *)subject);
    journal_set_author(thread, subject);
}

JOURNAL(jbyteArray, take)(JNIEnv *env, jclass journal, jlong patience_ns)
{
    (void)journal;
    call_log_note_unfinished((uint64_t)patience_ns);
    Text taken = journal_take();
    jbyteArray bytes = taken.length > 0 ? (*env)->NewByteArray(env, (jsize)taken.length) : NULL;
    if (bytes)
        (*env)->SetByteArrayRegion(env, bytes, 0, (jsize)taken.length, (const jbyte *)taken.chars);
    text_free(&taken);
    return bytes;
}
