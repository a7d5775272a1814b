/* A report is each error with a NUL after it, and then the status as one digit. */
#include "compile/report.h"

#include "os/os.h"

#include <string.h>

static bool is_wanted;

char **clp_report_begin(char **argv)
{
    argv += argv[0] != NULL;
    is_wanted = argv[0] && strcmp(argv[0], CLP_REPORT_FLAG) == 0;
    return argv + is_wanted;
}

bool clp_report_is_wanted(void)
{
    return is_wanted;
}

void clp_report_error(const char *text)
{
    if (is_wanted)
        clp_os_write_stream(CLP_RESULT_STREAM, (clp_span){text, strlen(text) + 1});
}

void clp_report_end(int status)
{
    if (is_wanted)
        clp_os_write_stream(CLP_RESULT_STREAM, (clp_span){&(char){(char)('0' + status)}, 1});
}

int clp_report_read(const clp_buf *report, clp_buf *first_error)
{
    if (strlen(clp_buf_str(report)) < report->size)
        clp_buf_puts(first_error, report->data);
    return report->size && report->data[report->size - 1] ? report->data[report->size - 1] - '0'
                                                          : -1;
}
