/* What the compiler tells its caller beside the output and the log: its errors, the files that it
 * read, and its status. An exit status would not do, since an application may ignore or reap its
 * children. */
#ifndef CLP_REPORT_H
#define CLP_REPORT_H

#include "base/buffer.h"

/* As the first argument of clpipe or clpipe-cc, it asks for a report. */
#define CLP_REPORT_FLAG "--report-to-caller"

/* The program's side. Returns the arguments after its name and that flag. Unless the flag was
 * there, the other calls write nothing. */
char **clp_report_begin(char **argv);
bool clp_report_is_wanted(void);
void clp_report_error(const char *text);
void clp_report_file_read(const char *path);
void clp_report_end(int status);

/* The caller's side. Appends the first error, and returns the status, or -1 for a report that
 * never ended. */
int clp_report_read(const clp_buf *report, clp_buf *first_error, clp_list *files_read);

#endif
