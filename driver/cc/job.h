/* One job: some inputs become one output, in a process of its own. */
#ifndef CC_JOB_H
#define CC_JOB_H

#include "optimise/pipeline.h"
#include "options/output.h"

/* Shared with the parent, which reads it when the job has ended, however that came about. */
typedef struct {
    char stage[16];
    bool input_can_crash; /* LLVM's readers do not survive all damage, and that is no bug of ours */
    bool may_fall_back;   /* the stage failed, if it did, on what the optimiser left */
    bool out_of_memory;
    bool finished; /* the exit status is our own, not that of an exit() inside a library */
} job_progress;

typedef struct source_file source_file;

typedef struct {
    const options *options;
    const output_plan *plan;
    char *const *inputs;
    size_t input_count;
    clp_span standard_input;
    const char *output;
    bool is_fallback; /* runs at -O0, whatever the options say */
    job_progress *progress;

    source_file *files;
    clp_list dependencies;
    clp_list inclusions; /* "LINE:INCLUDER" and then the header, for each #include followed */
    clp_bundle bundle;
    clp_list warnings; /* those given, which are not given twice */

    /* For the variant in hand. */
    size_t variant;
    clp_list build; /* clBuildProgram's options, with -cl-std always among them */
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMTargetMachineRef machine; /* set once the module is for NVIDIA */
    unsigned address_bits;
    /* Names of values cost time, and only a person needs them. LLVM may be told to make none only
     * while the module has none. */
    bool has_names;
    clp_buf kernels;                  /* their signatures */
    bool is_left_out[CLP_FORM_COUNT]; /* of a bundle, because the form cannot hold the program */
} job;

/* stages.c */
exit_status job_run(job *j);
/* The optimisation level in force: "0" to "3", "s" or "z". */
const char *job_level(const job *j);
void job_save_temp(const job *j, const char *ending, clp_span data);

/* The stages, in the files of their names. */
exit_status stage_read(job *j);
exit_status stage_link(job *j);
exit_status stage_optimise(job *j);
exit_status stage_emit(job *j);

/* nvidia.c */
exit_status stage_retarget(job *j);
exit_status stage_emit_nvidia(job *j);

/* check.c. Refuses unresolved symbols and recursion. It runs after the optimiser, because drivers
 * accept both where they are optimised away. */
exit_status check_program(const job *j);

/* forms.c. A set of forms has the bit FORM(form) for each. */
#define FORM(form) (1U << (form))
enum {
    PORTABLE_FORMS = FORM(CLP_SPIRV) | FORM(CLP_SPIR),
    NVIDIA_FORMS = FORM(CLP_PTX) | FORM(CLP_CUBIN),
};
/* Whether one of these forms was asked for, and has not been left out. */
bool job_writes(const job *j, unsigned forms);
/* Says that these forms cannot hold the program, and why. A bundle that has other forms goes on
 * without them, unless --strict is given. Anything else fails. */
exit_status leave_out(job *j, unsigned forms, const char *format, ...) CLP_PRINTF(3);

/* refuse.c. Leaves out each form that cannot hold what the optimised module has. */
exit_status refuse_unwritable(job *j);

/* files.c. The bytes of an input, read once. */
exit_status job_read_input(job *j, const char *path, clp_span *data);
/* The clean text of a source file or header. False when it is missing or no text. */
bool job_read_text(job *j, const char *path, bool is_dependency, clp_span *text);
void job_add_text(job *j, const char *path, clp_span text);
/* Whether the input is source, and not IR or SPIR-V. */
bool job_is_source(const job *j, const char *path, clp_span data);
/* The folder of Clang's OpenCL headers. */
const char *job_header_folder(void);

/* frontend.c. Notes what a job cannot see for itself: whether messages go to a terminal. */
void compile_source_prepare(void);
/* Preprocesses into `text` if that is not NULL, else compiles into `module`. */
exit_status compile_source(job *j, const char *path, clp_buf *text, LLVMModuleRef *module);

/* profile.c. Adds Clang's arguments and the text to include first, for what the code may assume. */
exit_status apply_profile(job *j, const char *standard, clp_list *args, clp_buf *prelude);
/* The SPIR-V extensions that the options and the profile's extensions allow. */
void profile_spirv_extensions(const options *o, clp_list *extensions);
/* The highest minor version of SPIR-V that may be written unasked. `is_limit` is set when that is
 * all the device takes; otherwise a program that needs more may have it. */
unsigned profile_spirv_version(const options *o, bool *is_limit);

/* optimise.c. The pipeline that the options ask for; `j` may be NULL. */
pipeline_config pipeline_config_of(const options *o, job *j);

/* describe.c. Appends each kernel's signature, as format/signature.h has it. */
void describe_kernels(LLVMModuleRef module, clp_buf *out);
/* describe.c. Adds the input itself as an image, with its signatures and needs. */
exit_status stage_describe(job *j);

/* source_image.c. The inputs with their headers, if all are source. */
exit_status add_source_image(job *j);
/* emit.c. Adds an image with this variant's options and signatures. */
void add_image(job *j, clp_form form, clp_span data, const clp_list *needs);
/* emit.c. The same. `features` are what the module shows; the bytes tell the rest. */
void add_binary(job *j, clp_form form, clp_span data, const clp_list *features);

/* depfile.c */
exit_status write_depfile(const job *j);

/* reproduce.c. Saves what it takes to run the job again, and says where. */
void save_reproducer(job *j);

/* workers.c. Runs the jobs, each in a forked process, and returns the worst status. */
exit_status run_jobs(job *jobs, size_t count);

#endif
