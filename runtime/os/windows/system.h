/* What the files of this folder share. Together they implement the part of os/os.h that the library
 * uses. The rest of clpipe has UTF-8 strings and errno values, so these files call the system's
 * wide functions, and translate both ways. Functions that return int give 0 or an errno value. */
#ifndef CLP_WINDOWS_SYSTEM_H
#define CLP_WINDOWS_SYSTEM_H

#include "os/os.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* strings.c */

/* 0 if a call of the system has succeeded, and else the errno value for GetLastError. */
int clp_windows_status(BOOL has_succeeded);
/* Puts `text` as UTF-16 in the empty `wide`, and returns that, with a NUL after it. NULL if the
 * text is not valid in the code page, or memory runs out. */
const wchar_t *clp_windows_wide(UINT code_page, clp_span text, clp_buf *wide);
/* Appends `count` units of UTF-16 as UTF-8. */
int clp_windows_narrow(const wchar_t *text, size_t count, clp_buf *out);
/* Makes a path of any length into an absolute one that the wide functions take, and that lies in
 * the empty `wide`. After NULL, GetLastError tells why. */
const wchar_t *clp_windows_path(const char *path, clp_buf *wide);

/* environment.c */

/* Converts to seconds since 1970. */
double clp_windows_date(FILETIME time);

/* security.c */

/* Sets `is_private` and `is_public`. `is_folder` must be set already. */
void clp_windows_ask_rights(HANDLE file, clp_file_info *info);
/* The rights for a new folder that only this user may enter, or NULL. LocalFree frees them. */
PSECURITY_DESCRIPTOR clp_windows_private_rights(void);

#endif
