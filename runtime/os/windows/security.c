/* Tells who may write to a file, and makes folders that others may not write to. The cache needs
 * both, since its entries are code that this process will run. Where POSIX has modes, Windows has a
 * list of entries, each of which grants rights to a user or a group, named by a SID. */
#include "os/windows/system.h"

#include <aclapi.h>
#include <sddl.h>

/* Any of these rights lets its holder change the file, or grant itself the right to. */
#define MAY_CHANGE                                                                                 \
    (FILE_WRITE_DATA | FILE_APPEND_DATA | WRITE_DAC | WRITE_OWNER | GENERIC_WRITE | GENERIC_ALL)

/* GetTokenInformation puts the SID right after the struct that points to it. */
typedef struct {
    TOKEN_USER token;
    char room[SECURITY_MAX_SID_SIZE];
} user_id;

/* The SID of this process's user, which lies in `id`, or NULL. */
static PSID own_id(user_id *id)
{
    HANDLE token;
    DWORD size;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
        return NULL;
    BOOL is_known = GetTokenInformation(token, TokenUser, id, sizeof *id, &size);
    CloseHandle(token);
    return is_known ? id->token.User.Sid : NULL;
}

/* Besides the user and the file's owner, this trusts the system and its administrators, who can
 * change anything anyway. */
static bool is_trusted(PSID who, PSID user)
{
    return EqualSid(who, user) || IsWellKnownSid(who, WinLocalSystemSid) ||
           IsWellKnownSid(who, WinBuiltinAdministratorsSid) ||
           IsWellKnownSid(who, WinCreatorOwnerRightsSid);
}

/* Whether the SID is of a group that all users are in. */
static bool is_anybody(PSID who)
{
    return IsWellKnownSid(who, WinWorldSid) || IsWellKnownSid(who, WinAuthenticatedUserSid) ||
           IsWellKnownSid(who, WinBuiltinUsersSid);
}

/* The SID whom entry `index` allows to change the file, or NULL if it does no such thing. */
static PSID writer_in_entry(PACL rights, DWORD index)
{
    ACCESS_ALLOWED_ACE *entry;
    if (!GetAce(rights, index, (void **)&entry) || entry->Header.AceType != ACCESS_ALLOWED_ACE_TYPE)
        return NULL;
    bool is_only_for_contents = entry->Header.AceFlags & INHERIT_ONLY_ACE;
    if (is_only_for_contents || !(entry->Mask & MAY_CHANGE))
        return NULL;
    return &entry->SidStart;
}

void clp_windows_ask_rights(HANDLE file, clp_file_info *info)
{
    user_id id;
    PSID user = own_id(&id);
    PSID owner = NULL;
    PACL rights = NULL;
    PSECURITY_DESCRIPTOR descriptor = NULL; /* holds `owner` and `rights` */
    GetSecurityInfo(file, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION,
                    &owner, NULL, &rights, NULL, &descriptor);
    /* With no list, as on a file system that keeps none, anybody may write. */
    info->is_public = !rights;
    info->is_private = info->is_folder && rights && owner && user && is_trusted(owner, user);
    for (DWORD i = 0; rights && i < rights->AceCount; i++) {
        PSID writer = writer_in_entry(rights, i);
        if (!writer)
            continue;
        if (is_anybody(writer))
            info->is_public = true;
        if (info->is_private && !is_trusted(writer, user))
            info->is_private = false;
    }
    LocalFree(descriptor);
}

PSECURITY_DESCRIPTOR clp_windows_private_rights(void)
{
    user_id id;
    PSID user = own_id(&id);
    char *name = NULL;
    clp_buf text = {0};
    PSECURITY_DESCRIPTOR rights = NULL;
    if (user && ConvertSidToStringSidA(user, &name)) {
        /* In SDDL: inherit no rights (P), and allow (A) full access (FA) to the folder and all in
         * it (OICI) for the user, the system (SY) and the administrators (BA). */
        clp_buf_printf(&text, "D:P(A;OICI;FA;;;%s)(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)", name);
        if (!text.failed)
            ConvertStringSecurityDescriptorToSecurityDescriptorA(text.data, SDDL_REVISION_1,
                                                                 &rights, NULL);
    }
    LocalFree(name);
    clp_buf_free(&text);
    return rights;
}
