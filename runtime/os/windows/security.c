/* Who may write to a file, since a cache entry is code that this process will run. */
#include "os/windows/system.h"

#include <aclapi.h>
#include <sddl.h>

#define MAY_CHANGE                                                                                 \
    (FILE_WRITE_DATA | FILE_APPEND_DATA | WRITE_DAC | WRITE_OWNER | GENERIC_WRITE | GENERIC_ALL)

typedef struct {
    TOKEN_USER token;
    char room[SECURITY_MAX_SID_SIZE];
} user_id;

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

/* The system and its administrators can change anything anyway. */
static bool is_trusted(PSID who, PSID user)
{
    return EqualSid(who, user) || IsWellKnownSid(who, WinLocalSystemSid) ||
           IsWellKnownSid(who, WinBuiltinAdministratorsSid) ||
           IsWellKnownSid(who, WinCreatorOwnerRightsSid);
}

static bool is_anybody(PSID who)
{
    return IsWellKnownSid(who, WinWorldSid) || IsWellKnownSid(who, WinAuthenticatedUserSid) ||
           IsWellKnownSid(who, WinBuiltinUsersSid);
}

void clp_windows_ask_rights(HANDLE file, clp_file_info *info)
{
    user_id id;
    PSID owner = NULL, user = own_id(&id);
    PACL rights = NULL;
    PSECURITY_DESCRIPTOR all = NULL;
    GetSecurityInfo(file, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION,
                    &owner, NULL, &rights, NULL, &all);
    info->is_public = !rights; /* as on a file system that keeps none */
    info->is_private = info->is_folder && rights && owner && user && is_trusted(owner, user);
    for (DWORD i = 0; rights && i < rights->AceCount; i++) {
        ACCESS_ALLOWED_ACE *entry;
        if (!GetAce(rights, i, (void **)&entry) ||
            entry->Header.AceType != ACCESS_ALLOWED_ACE_TYPE ||
            entry->Header.AceFlags & INHERIT_ONLY_ACE || !(entry->Mask & MAY_CHANGE))
            continue;
        info->is_public |= is_anybody(&entry->SidStart);
        info->is_private = info->is_private && is_trusted(&entry->SidStart, user);
    }
    LocalFree(all);
}

PSECURITY_DESCRIPTOR clp_windows_private_rights(void)
{
    user_id id;
    PSID user = own_id(&id);
    char *name = NULL;
    clp_buf text = {0};
    PSECURITY_DESCRIPTOR rights = NULL;
    if (user && ConvertSidToStringSidA(user, &name)) {
        clp_buf_printf(&text, "D:P(A;OICI;FA;;;%s)(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)", name);
        if (!text.failed)
            ConvertStringSecurityDescriptorToSecurityDescriptorA(text.data, SDDL_REVISION_1,
                                                                 &rights, NULL);
    }
    LocalFree(name);
    clp_buf_free(&text);
    return rights;
}
