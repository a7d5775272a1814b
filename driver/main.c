/* clpipe, the command: the table of its subcommands, and the choice among them.
 *
 * This process calls OpenCL, and so must never load LLVM, of which a driver may bring its own.
 * All compiling is left to another program, clpipe-cc, in cc/. */
#include "base/suggest.h"
#include "commands/commands.h"
#include "commands/help.h"
#include "commands/manual.h"
#include "common/compiler.h"
#include "common/whole_files.h"
#include "compile/report.h"
#include "os/os.h"

#include <string.h>

/* Compiling comes first, and is what the command does when its first word names no other row. */
static const command COMMANDS[] = {
    {NULL, "[options] INPUT...", "Compile OpenCL C, C++ for OpenCL, LLVM IR or SPIR-V",
     "@FILE reads more options from FILE, and the input - is standard input.\n"
     "Exit status: 0 done, 1 the input is at fault, 2 wrong usage, 3 an internal failure.\n\n"
     "Examples:\n"
     "  clpipe -O2 --unroll-threshold=200 kernel.cl    writes kernel.spv\n"
     "  clpipe kernel.cl -o kernel.bc                  SPIR, for drivers without SPIR-V\n"
     "  clpipe kernel.cl -o kernel.opt.cl              the optimised program, as OpenCL C\n"
     "  clpipe a.cl b.cl --strip -o app.clb            one bundle for every driver\n"
     "  clpipe k.cl --vary=TILE=8,16 -o k.clb          a build for each value of a macro\n"
     "  clpipe a.clb b.clb -o all.clb                  merges bundles of one program\n"
     "  clpipe --out-dir=out -j4 *.cl                  many programs at once\n"
     "  clpipe --passes='sroa,gvn' kernel.cl -o k.ll   your own pipeline, as text\n",
     COMPILE_GROUPS, command_compile},
    {"run", "FILE KERNEL --global=N[,N,N] [options] ARG...\nDIR KERNEL [options]",
     "Run a kernel, and print results and times",
     "DIR is a recording from 'clpipe exec --record'. With a FILE, there is one ARG for each of "
     "the\n"
     "kernel's arguments:\n"
     "  in|out|inout:TYPE:COUNT[=zero|iota|random|VALUE]   a buffer; the default is zero\n"
     "  in|inout:TYPE[:COUNT]=@FILE                        a buffer from a .npy or raw file\n"
     "  out:TYPE:COUNT=@FILE                               a buffer that is saved to FILE\n"
     "  local:TYPE:COUNT                                   local memory\n"
     "  TYPE=VALUE[,VALUE...]                              a scalar or a vector\n"
     "  in|out|inout:image2d:TYPE:WxH[:norm][=...]         an image, filled as a buffer is; also\n"
     "                                                     image1d, image3d and their arrays\n"
     "  sampler[=normalized,repeat,linear]                 the default is clamp_to_edge,nearest\n"
     "  struct:TYPE=VALUE:TYPE[N]=VALUES... or struct=@FILE   a struct, by its members or bytes\n\n"
     "Example:\n"
     "  clpipe run saxpy.cl saxpy --global=1024 float=2 in:float:1024=iota inout:float:1024=1\n",
     CODE_GROUPS | GROUP_DEVICE | GROUP_FORM | GROUP_LAUNCH | GROUP_RUN, command_run},
    {"tune",
     "[options] -- PROGRAM ARG...\nDIR [KERNEL] [options]\nFILE KERNEL --global=N[,N,N] [options] "
     "ARG...",
     "Make an application's kernels faster, or find the best flags for one",
     "A PROGRAM is run once and recorded; DIR is such a recording. 'clpipe exec --bundles' uses "
     "the\n"
     "result. For a FILE, the ARGs are those of 'clpipe run --help', and without --local, group\n"
     "sizes are tried too.\n\n"
     "Examples:\n"
     "  clpipe tune -o tuned -- ./app input.dat\n"
     "  clpipe tune hash.cl hash --global=65536 in:uint:1048576=random out:uint:65536\n",
     CODE_GROUPS | GROUP_DEVICE | GROUP_FORM | GROUP_LAUNCH | GROUP_TUNE, command_tune},
    {"inspect", "FILE [--json] [--profile=FILE] [build options]",
     "Show a file's images, or which of them a device gets",
     "With --profile or --device, it says which image of a bundle a load with those build options\n"
     "would get, and why not the others. The status is 1 if none serves.\n\n"
     "Example:\n"
     "  clpipe inspect app.clb --profile=radeon.json -DTILE=16\n",
     GROUP_SOURCE | GROUP_FOR_DRIVER | GROUP_DEVICE | GROUP_INSPECT, command_inspect},
    {"devices", "[--json]", "List the devices and the forms that each loads", "", GROUP_DEVICES,
     command_devices},
    {"cache", "stats|list|prune|clear|warm FILE...", "Look after the program cache",
     "prune drops damaged entries and those past the size limit. warm builds each FILE with the\n"
     "build options given, and saves it whatever that costs.\n"
     "The variables are CLPIPE_CACHE_DIR, CLPIPE_CACHE_SIZE, CLPIPE_CACHE_SHARED and "
     "CLPIPE_CACHE=0.\n",
     GROUP_SOURCE | GROUP_FOR_DRIVER | GROUP_DEVICE, command_cache},
    {"exec", "[options] -- PROGRAM ARG...",
     "Give an unmodified application the cache and the pipeline", "", GROUP_EXEC, command_exec},
    {"passes", "", "List the passes and presets that --passes takes", "", 0, command_passes},
    {"targets", "[options]", "List the forms and GPUs that this installation can build for",
     "For the rest it says what to install. The options that name a vendor's parts apply.\n",
     GROUP_TARGET, command_targets},
    {0},
};

static const command *command_named(const char *word)
{
    for (const command *c = COMMANDS + 1; c->run; c++)
        if (clp_equal(word, c->name))
            return c;
    return &COMMANDS[0];
}

static exit_status print_version(void)
{
    clp_buf text = {0};
    clp_buf_printf(&text, "clpipe %s\n", CLPIPE_VERSION);
    if (clp_compiler_is_installed())
        compiler_run((clp_compile_request){.goal = CLP_PRINT_VERSION}, &text);
    return print_and_free(&text);
}

/* A first word that is no file, has no ending and is near a command is most likely that command. */
static const char *mistyped_command(const char *word)
{
    clp_file_info info;
    clp_suggestion nearest = {.typed = word};
    if (strpbrk(word, "./@") || *word == '-' || clp_os_info(word, &info) == 0)
        return NULL;
    for (const command *c = COMMANDS + 1; c->run; c++)
        clp_suggest(&nearest, c->name);
    return nearest.best;
}

static exit_status carry_out(const command *chosen, command_line *line)
{
    general_options general = general_options_of(line);
    if (general.help)
        return print_help(chosen, COMMANDS);
    if (general.manual)
        return print_manual(general.manual, COMMANDS);
    if (general.version)
        return print_version();
    return chosen->run(line);
}

int main(int argc, char **argv)
{
    message_start();
    char **args = clp_report_begin(argv);
    const char *first = argc > 1 && *args ? *args : "-";
    const command *chosen = command_named(first);
    const char *meant = chosen->name ? NULL : mistyped_command(first);
    if (meant)
        return fail(STATUS_BAD_USAGE, "'%s' is no file or command; did you mean 'clpipe %s'?",
                    first, meant);
    command_line line;
    char **rest = chosen->name ? args + 1 : args;
    exit_status status = command_line_parse(rest, chosen->groups, &line);
    if (!status)
        status = carry_out(chosen, &line);
    command_line_free(&line);
    clp_report_end((int)status);
    return (int)status;
}
