/* A report goes to the stream CLP_RESULT_STREAM. It is a row of items that each end in a NUL: the
 * text of an error, or FILE_MARK and the path of a file. The status ends it, as one digit. */
#include "compile/report.h"

#include "os/os.h"

#include <string.h>

#define FILE_MARK "\1"

static bool is_wanted;

char **clp_report_begin(char **argv)
{
    char **arguments = argv[0] ? argv + 1 : argv;
    is_wanted = arguments[0] && strcmp(arguments[0], CLP_REPORT_FLAG) == 0;
    return is_wanted ? arguments + 1 : arguments;
}

bool clp_report_is_wanted(void)
{
    return is_wanted;
}

static void write_item(const char *text)
{
    clp_os_write_stream(CLP_RESULT_STREAM, (clp_span){text, strlen(text) + 1});
}

void clp_report_error(const char *text)
{
    if (is_wanted)
        write_item(text);
}

void clp_report_file_read(const char *path)
{
    if (!is_wanted)
        return;
    clp_os_write_stream(CLP_RESULT_STREAM, (clp_span){FILE_MARK, 1});
    write_item(path);
}

void clp_report_end(int status)
{
    char digit = (char)('0' + status);
    if (is_wanted)
        clp_os_write_stream(CLP_RESULT_STREAM, (clp_span){&digit, 1});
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
    if (!report->size || end[-1] == '\0')
        return -1;
    return end[-1] - '0';
}
