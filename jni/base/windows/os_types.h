/* What the types of os.h and os_folder.h hold, without the thousands of macros of windows.h. */
#ifndef MERAPI_BASE_WINDOWS_OS_TYPES_H
#define MERAPI_BASE_WINDOWS_OS_TYPES_H

#define OS_LIST_SEPARATOR ";"
#define OS_FOLDER_SEPARATORS "/\\"

struct OsMutex {
    void *lock; /* an SRWLOCK */
};
#define OS_MUTEX_INIT \
    { \
        0 \
    }

struct OsCondition {
    void *variable; /* a CONDITION_VARIABLE */
};
#define OS_CONDITION_INIT \
    { \
        0 \
    }

struct OsFolder {
    void *handle;
};

#endif
