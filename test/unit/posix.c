/* What runtime/os does on POSIX alone, most of it through the system's own file. */
#include "base/strings.h"
#include "os/child.h"
#include "os/paths.h"
#include "os/system/system.h"
#include "source/flatten.h"
#include "unit.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static char *own_path; /* of this program */

TEST(a_program_has_four_streams_and_a_status)
{
    clp_span input = clp_span_of("in");
    clp_child child;
    clp_child_request request = {
        .argv = (char *[]){"sh", "-c", "cat; printf error >&2; printf result >&3; exit 7", NULL},
        .input = &input,
        .captures_output = true,
        .captures_errors = true,
        .captures_result = true};
    assert_int_equal(clp_child_run(&request, &child), 0);
    assert_true(child.state == CLP_CHILD_DONE && child.code == 7);
    assert_string_equal(clp_buf_str(&child.output), "in");
    assert_string_equal(clp_buf_str(&child.errors), "error");
    assert_string_equal(clp_buf_str(&child.result), "result");
    clp_child_free(&child);
}

static int error_of_starting(char *name)
{
    clp_child child;
    int error = clp_child_start(&(clp_child_request){.argv = (char *[]){name, NULL}}, &child);
    assert_int_equal(child.state, CLP_CHILD_IDLE);
    return error;
}

TEST(a_program_that_cannot_start_gives_the_cause)
{
    assert_int_equal(clp_os_write("plain", clp_span_of("text"), CLP_WRITE_PRIVATE), 0);
    assert_int_equal(error_of_starting("./none"), ENOENT);
    assert_int_equal(error_of_starting("no such program"), ENOENT);
    assert_int_equal(error_of_starting("./plain"), EACCES);
}

/* All signals are blocked while a program starts, and must not stay so on either side. */
TEST(signals_reach_both_processes_afterwards)
{
    clp_child child;
    clp_child_request request = {.argv = (char *[]){"sleep", "60", NULL}};
    assert_int_equal(clp_child_start(&request, &child), 0);
    sigset_t blocked;
    assert_int_equal(pthread_sigmask(SIG_BLOCK, NULL, &blocked), 0);
    assert_false(sigismember(&blocked, SIGTERM));
    clp_child_signal(&child, SIGTERM);
    assert_int_equal(clp_child_wait(&child, 1, &(clp_child *){NULL}), 0);
    assert_true(child.state == CLP_CHILD_SIGNALLED && child.code == SIGTERM);
    clp_child_free(&child);
}

/* The parent waits until the program runs. The pipe then closes only when both have ended. */
TEST(a_program_ends_with_its_parent)
{
    enum { READING, WRITING, PATIENCE_MILLISECONDS = 30000 };
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t parent = fork();
    if (parent == 0) {
        dup2(ends[WRITING], STDOUT_FILENO);
        clp_child_request request = {.argv = (char *[]){"sh", "-c", "echo; exec sleep 60", NULL},
                                     .ends_with_parent = true};
        int error = clp_child_start(&request, &(clp_child){0});
        _exit(error || read(ends[READING], &(char){0}, 1) != 1);
    }
    close(ends[WRITING]);
    int status;
    assert_true(waitpid(parent, &status, 0) == parent && status == 0);
    struct pollfd closed = {.fd = ends[READING]};
    assert_int_equal(poll(&closed, 1, PATIENCE_MILLISECONDS), 1);
    close(ends[READING]);
}

TEST(a_nameless_file_is_not_inherited)
{
    int fd;
    struct stat status;
    assert_int_equal(clp_system_open_nameless(&fd), 0);
    assert_true(fcntl(fd, F_GETFD) & FD_CLOEXEC);
    assert_true(fstat(fd, &status) == 0 && status.st_nlink == 0 && status.st_size == 0);
    close(fd);
}

TEST(a_time_has_its_fraction)
{
    const struct timespec times[2] = {{0}, {.tv_sec = 1000, .tv_nsec = 250000000}};
    clp_file_info info;
    assert_int_equal(clp_os_write("dated", clp_span_of(""), CLP_WRITE_PRIVATE), 0);
    assert_int_equal(utimensat(AT_FDCWD, "dated", times, 0), 0);
    assert_int_equal(clp_os_info("dated", &info), 0);
    assert_true(info.modified == 1000.25);
}

/* The current folder has changed since the start, so a relative argv[0] would mislead. */
TEST(code_knows_its_folder)
{
    clp_buf own = {0}, of_library = {0};
    assert_int_equal(clp_os_own_folder(&own), 0);
    assert_true(clp_span_is(clp_path_folder(own_path), own.data));
    const char *in_c_library = strerror(ENOENT);
    assert_has(clp_path_base(clp_system_code_path(in_c_library)), ".so");
    assert_int_equal(clp_os_library_folder(in_c_library, &of_library), 0);
    assert_string_not_equal(own.data, of_library.data);
    clp_buf_free(&own);
    clp_buf_free(&of_library);
}

TEST(a_function_is_found_by_its_name)
{
    pid_t (*found)(void);
    *(void **)&found = clp_system_function("getpid");
    assert_true(found && found() == getpid());
    assert_null(clp_system_function("no_such_function"));
}

static void cache_is_at(const char *xdg, const char *home, const char *wanted)
{
    clp_buf path = {0};
    assert_int_equal(clp_os_set_env("XDG_CACHE_HOME", xdg), 0);
    assert_int_equal(clp_os_set_env("HOME", home), 0);
    clp_os_cache_folder("name", &path);
    assert_string_equal(clp_buf_str(&path), wanted);
    clp_buf_free(&path);
}

TEST(the_environment_places_the_cache)
{
    cache_is_at("/xdg", "/home", "/xdg/name");
    cache_is_at("", "", "");
    cache_is_at("relative", "/home", "/home/.cache/name");
    char *const *variable = clp_os_environment();
    while (*variable && !clp_equal(*variable, "HOME=/home"))
        variable++;
    assert_non_null(*variable);
}

/* Runs the function on some threads at once, each with as small a stack as musl gives. */
enum { THREAD_COUNT = 4 };
static void run_on_threads(void *(*function)(void *), void *user)
{
    /* A sanitizer makes each frame several times as large. */
    enum { STACK_SIZE = CLPIPE_IS_SANITIZED ? 2 << 20 : 128 << 10 };
    pthread_t threads[THREAD_COUNT];
    pthread_attr_t attributes;
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstacksize(&attributes, STACK_SIZE), 0);
    for (size_t i = 0; i < THREAD_COUNT; i++)
        assert_int_equal(pthread_create(&threads[i], &attributes, function, user), 0);
    for (size_t i = 0; i < THREAD_COUNT; i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    pthread_attr_destroy(&attributes);
}

enum { COUNTER_COUNT = 20000 };
typedef struct {
    clp_mutex lock;
    int value;
} counter;

static void *raise_counters(void *user)
{
    counter *counters = user;
    for (size_t i = 0; i < COUNTER_COUNT; i++) {
        clp_os_lock(&counters[i].lock);
        counters[i].value++;
        clp_os_unlock(&counters[i].lock);
    }
    return NULL;
}

TEST(a_zeroed_mutex_serves_from_its_first_use)
{
    static counter counters[COUNTER_COUNT];
    run_on_threads(raise_counters, counters);
    for (size_t i = 0; i < COUNTER_COUNT; i++)
        assert_int_equal(counters[i].value, THREAD_COUNT);
    clp_mutex mutex = {0};
    assert_true(clp_os_try_lock(&mutex));
    assert_false(clp_os_try_lock(&mutex));
    clp_os_unlock(&mutex);
}

static void *flatten_to_the_limit(void *user)
{
    _Atomic int *reached = user;
    clp_buf out = {0}, reason = {0};
    clp_flattening how = {.options = &(clp_list){0}};
    if (!clp_flatten(&how, NULL, clp_span_of("#include \"cycle.h\"\n"), &out, &reason) &&
        strstr(clp_buf_str(&reason), "nest more than"))
        (*reached)++;
    clp_buf_free(&out);
    clp_buf_free(&reason);
    return NULL;
}

TEST(the_deepest_includes_fit_a_small_stack)
{
    _Atomic int reached = 0;
    clp_span text = clp_span_of("#include \"cycle.h\"\n");
    assert_int_equal(clp_os_write("cycle.h", text, CLP_WRITE_PRIVATE), 0);
    run_on_threads(flatten_to_the_limit, (void *)&reached);
    assert_int_equal(reached, THREAD_COUNT);
}

int main(int argc, char **argv)
{
    own_path = argc ? realpath(argv[0], NULL) : NULL;
    if (!own_path || clp_os_make_folders("posix_files", false) || chdir("posix_files"))
        return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_program_has_four_streams_and_a_status),
        cmocka_unit_test(a_program_that_cannot_start_gives_the_cause),
        cmocka_unit_test(signals_reach_both_processes_afterwards),
        cmocka_unit_test(a_program_ends_with_its_parent),
        cmocka_unit_test(a_nameless_file_is_not_inherited),
        cmocka_unit_test(a_time_has_its_fraction),
        cmocka_unit_test(code_knows_its_folder),
        cmocka_unit_test(a_function_is_found_by_its_name),
        cmocka_unit_test(the_environment_places_the_cache),
        cmocka_unit_test(a_zeroed_mutex_serves_from_its_first_use),
        cmocka_unit_test(the_deepest_includes_fit_a_small_stack)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
