/* What the files of this folder share. They fill the part of os/os.h that the library uses. */
#ifndef CLP_WINDOWS_SYSTEM_H
#define CLP_WINDOWS_SYSTEM_H

#include "os/os.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* strings.c. Each that gives an int gives 0 or an errno value. */
/* The errno value for GetLastError, or 0 if the call before has succeeded. */
int clp_windows_status(BOOL has_succeeded);
/* Puts UTF-16 in the empty `wide`, and returns it. NULL for text that is not in that code page. */
const wchar_t *clp_windows_wide(UINT code_page, clp_span text, clp_buf *wide);
int clp_windows_narrow(const wchar_t *text, size_t count, clp_buf *out);
/* The same as clp_windows_wide, for a path of any length. NULL sets GetLastError. */
const wchar_t *clp_windows_path(const char *path, clp_buf *wide);

/* environment.c. Seconds since 1970. */
double clp_windows_date(FILETIME time);

/* security.c. Sets `is_private` and `is_public`. */
void clp_windows_ask_rights(HANDLE file, clp_file_info *info);
/* For a folder that only this user may enter, or NULL. LocalFree frees it. */
PSECURITY_DESCRIPTOR clp_windows_private_rights(void);

#endif
