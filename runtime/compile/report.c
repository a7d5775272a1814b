/* A report is each error, or FILE_MARK and a path, with a NUL after it, and then the status as one
 * digit. */
#include "compile/report.h"

#include "os/os.h"

#include <string.h>

#define FILE_MARK "\1"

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

void clp_report_file_read(const char *path)
{
    if (is_wanted)
        clp_os_write_stream(CLP_RESULT_STREAM, (clp_span){FILE_MARK, 1});
    clp_report_error(path);
}

void clp_report_end(int status)
{
    if (is_wanted)
        clp_os_write_stream(CLP_RESULT_STREAM, (clp_span){&(char){(char)('0' + status)}, 1});
}

int clp_report_read(const clp_buf *report, clp_buf *first_error, clp_list *files_read)
{
    const char *at = clp_buf_str(report), *end = at + report->size;
    for (; at < end && at + strlen(at) < end; at += strlen(at) + 1) {
        if (*at == *FILE_MARK)
            clp_list_add(files_read, at + 1);
        else if (!first_error->size)
            clp_buf_puts(first_error, at);
    }
    return report->size && report->data[report->size - 1] ? report->data[report->size - 1] - '0'
                                                          : -1;
}
