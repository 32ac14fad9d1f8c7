#include "base/windows/privacy.h"

#include <aclapi.h>
#include <sddl.h>

#define CHANGING_RIGHTS \
    (FILE_WRITE_DATA | FILE_APPEND_DATA | FILE_DELETE_CHILD | DELETE | WRITE_DAC | WRITE_OWNER | \
     GENERIC_WRITE | GENERIC_ALL)

typedef union User {
    TOKEN_USER token;
    char room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
} User;

static Status find_user(User *user, Error *err)
{
    HANDLE token = NULL;
    DWORD bytes = 0;
    Status status = OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) &&
                            GetTokenInformation(token, TokenUser, user, sizeof *user, &bytes)
                        ? STATUS_OK
                        : fail_windows("identify", "the user", GetLastError(), err);
    if (token)
        (void)CloseHandle(token);
    return status;
}

static bool is_trusted(PSID who, const User *user)
{
    return EqualSid(who, user->token.User.Sid) || IsWellKnownSid(who, WinLocalSystemSid) ||
           IsWellKnownSid(who, WinBuiltinAdministratorsSid) || IsWellKnownSid(who, WinCreatorOwnerRightsSid);
}

/* Without a list everyone may. An entry of an unusual kind is taken to allow it. */
static bool others_may_write(ACL *list, const User *user)
{
    for (DWORD i = 0; list && i < list->AceCount; i++) {
        void *found = NULL;
        if (!GetAce(list, i, &found))
            return true;
        ACCESS_ALLOWED_ACE *entry = found;
        if (entry->Header.AceType == ACCESS_DENIED_ACE_TYPE || (entry->Header.AceFlags & INHERIT_ONLY_ACE) ||
            !(entry->Mask & CHANGING_RIGHTS))
            continue;
        if (entry->Header.AceType != ACCESS_ALLOWED_ACE_TYPE || !is_trusted(&entry->SidStart, user))
            return true;
    }
    return !list;
}

Status privacy_check(HANDLE file, const char *name, Error *err)
{
    User user = {0};
    TRY(find_user(&user, err));
    PSID owner = NULL;
    ACL *list = NULL;
    PSECURITY_DESCRIPTOR descriptor = NULL;
    DWORD code = GetSecurityInfo(file, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION,
                                 &owner, NULL, &list, NULL, &descriptor);
    if (code != ERROR_SUCCESS)
        return fail_windows("examine", name, code, err);
    Status status = STATUS_OK;
    if (!owner || !is_trusted(owner, &user))
        status = fail(err, STATUS_HOST, "%s belongs to another user", name);
    else if (others_may_write(list, &user))
        status = fail(err, STATUS_HOST, "other users may write to %s", name);
    (void)LocalFree(descriptor);
    return status;
}

Status privacy_create_folder(const WCHAR *path, const char *name, Error *err)
{
    User user = {0};
    TRY(find_user(&user, err));
    char *who = NULL;
    if (!ConvertSidToStringSidA(user.token.User.Sid, &who))
        return fail_windows("identify", "the user", GetLastError(), err);
    Text rule = {0};
    text_printf(&rule, "D:P(A;OICI;FA;;;%s)", who); /* all access, for its files too; nothing from above */
    (void)LocalFree(who);
    SECURITY_ATTRIBUTES attributes = {.nLength = sizeof attributes};
    Status status = STATUS_OK;
    if (rule.failed)
        status = fail(err, STATUS_NO_MEMORY, "out of memory creating %s", name);
    else if (!ConvertStringSecurityDescriptorToSecurityDescriptorA(text_string(&rule), SDDL_REVISION_1,
                                                                   &attributes.lpSecurityDescriptor, NULL) ||
             (!CreateDirectoryW(path, &attributes) && GetLastError() != ERROR_ALREADY_EXISTS))
        status = fail_windows("create", name, GetLastError(), err);
    (void)LocalFree(attributes.lpSecurityDescriptor);
    text_free(&rule);
    return status;
}
