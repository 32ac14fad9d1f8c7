/* What the types of os.h and os_folder.h hold. Only the OS layer looks inside. */
#ifndef MERAPI_BASE_POSIX_OS_TYPES_H
#define MERAPI_BASE_POSIX_OS_TYPES_H

#include <pthread.h>

#define OS_LIST_SEPARATOR ":"
#define OS_FOLDER_SEPARATORS "/"

struct OsMutex {
    pthread_mutex_t handle;
};
#define OS_MUTEX_INIT \
    { \
        PTHREAD_MUTEX_INITIALIZER \
    }

struct OsCondition {
    pthread_cond_t handle;
};
#define OS_CONDITION_INIT \
    { \
        PTHREAD_COND_INITIALIZER \
    }

struct OsFolder {
    int descriptor;
};

#endif
