/* An OpenCL driver that poses as any device, builds whatever it is handed, and runs nothing. It
 * says on stderr what it got: "mock: got source", "mock: got il", "mock: got binary" or "mock: got
 * link", and the options.
 *
 *   MOCK_PLATFORM, MOCK_DEVICE      their names
 *   MOCK_VERSION, MOCK_DRIVER       the versions of the device and of the driver
 *   MOCK_EXTENSIONS, MOCK_IL        the device's lists
 *   MOCK_NUMBERS                    QUERY=VALUE..., for queries of a cl_uint: "0x4000=9 0x4001=0"
 *   MOCK_KERNELS                    the names that every program has, with ';' between
 *   MOCK_DECLINE, MOCK_FAIL         the kinds, such as "binary il", that it cannot create, or build
 *   MOCK_HIDE                       an extension's function whose address it does not give
 *   MOCK_KEEP                       a file that gets the bytes of the last program */
#include <CL/cl_icd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CALLBACKS = 4 };

typedef struct {
    void(CL_CALLBACK *notify)(cl_program, void *);
    void *user;
} callback;

typedef struct {
    const cl_icd_dispatch *dispatch;
    cl_uint references;
    cl_build_status status;
    const char *kind;
    size_t size;
    callback on_release[MOST_CALLBACKS];
    size_t callback_count;
    char data[];
} mock_program;

/* Where the answer to a query goes. */
typedef struct {
    size_t room;
    void *value;
    size_t *written;
} reply;

static const cl_icd_dispatch TABLE;
/* The platform, the device, and every context and queue. Only programs have a state. */
static const cl_icd_dispatch *only_object = &TABLE;
static void *const OBJECT = (void *)&only_object;

static const char *setting(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value ? value : otherwise;
}

static cl_int give(reply to, const void *data, size_t size)
{
    if (to.value && to.room < size)
        return CL_INVALID_VALUE;
    if (to.value)
        memcpy(to.value, data, size);
    if (to.written)
        *to.written = size;
    return CL_SUCCESS;
}

#define GIVE(to, type, value) give(to, &(type){value}, sizeof(type))

static cl_int give_text(reply to, const char *text)
{
    return give(to, text, strlen(text) + 1);
}

static void *made(void *object, cl_int status, cl_int *error)
{
    if (error)
        *error = status;
    return object;
}

static cl_int list_object(cl_uint room, void *ids, cl_uint *count)
{
    if (count)
        *count = 1;
    return GIVE(((reply){room * sizeof(void *), ids, NULL}), void *, OBJECT);
}

static cl_int CL_API_CALL list_platforms(cl_uint room, cl_platform_id *ids, cl_uint *count)
{
    return list_object(room, (void *)ids, count);
}

static cl_int CL_API_CALL list_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                                       cl_device_id *ids, cl_uint *count)
{
    (void)platform;
    if (!(type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT)))
        return CL_DEVICE_NOT_FOUND;
    return list_object(room, (void *)ids, count);
}

static cl_int CL_API_CALL platform_info(cl_platform_id platform, cl_platform_info name, size_t room,
                                        void *value, size_t *written)
{
    (void)platform;
    reply to = {room, value, written};
    switch (name) {
    case CL_PLATFORM_NAME:
        return give_text(to, setting("MOCK_PLATFORM", "Mock"));
    case CL_PLATFORM_VERSION:
        return give_text(to, setting("MOCK_VERSION", "OpenCL 3.0 mock"));
    case CL_PLATFORM_EXTENSIONS:
        return give_text(to, "cl_khr_icd");
    case CL_PLATFORM_PROFILE:
        return give_text(to, "FULL_PROFILE");
    case CL_PLATFORM_VENDOR:
    case CL_PLATFORM_ICD_SUFFIX_KHR:
        return give_text(to, "mock");
    default:
        return CL_INVALID_VALUE;
    }
}

static const char *find_number(cl_device_info name)
{
    char *end;
    for (const char *at = setting("MOCK_NUMBERS", ""); *at; at = end + strcspn(end, " ")) {
        if (strtoul(at, &end, 0) == name && *end == '=')
            return end + 1;
        if (end == at)
            break;
    }
    return NULL;
}

static cl_int CL_API_CALL device_info(cl_device_id device, cl_device_info name, size_t room,
                                      void *value, size_t *written)
{
    (void)device;
    reply to = {room, value, written};
    const char *number = find_number(name);
    if (number)
        return GIVE(to, cl_uint, (cl_uint)strtoul(number, NULL, 0));
    switch (name) {
    case CL_DEVICE_PLATFORM:
        return GIVE(to, void *, OBJECT);
    case CL_DEVICE_TYPE:
        return GIVE(to, cl_device_type, CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_NAME:
        return give_text(to, setting("MOCK_DEVICE", "mock"));
    case CL_DEVICE_VENDOR:
        return give_text(to, "mock");
    case CL_DEVICE_PROFILE:
        return give_text(to, "FULL_PROFILE");
    case CL_DEVICE_VERSION:
        return give_text(to, setting("MOCK_VERSION", "OpenCL 3.0 mock"));
    case CL_DRIVER_VERSION:
        return give_text(to, setting("MOCK_DRIVER", "1.0"));
    case CL_DEVICE_EXTENSIONS:
        return give_text(to, setting("MOCK_EXTENSIONS", "cl_khr_fp64"));
    case CL_DEVICE_IL_VERSION:
        return give_text(to, setting("MOCK_IL", ""));
    case CL_DEVICE_ADDRESS_BITS:
        return GIVE(to, cl_uint, 64);
    case CL_DEVICE_IMAGE_SUPPORT:
        return GIVE(to, cl_bool, CL_TRUE);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_context CL_API_CALL create_context(const cl_context_properties *properties, cl_uint count,
                                             const cl_device_id *devices,
                                             void(CL_CALLBACK *notify)(const char *, const void *,
                                                                       size_t, void *),
                                             void *user, cl_int *error)
{
    (void)properties, (void)count, (void)devices, (void)notify, (void)user;
    return made(OBJECT, CL_SUCCESS, error);
}

static cl_int CL_API_CALL context_info(cl_context context, cl_context_info name, size_t room,
                                       void *value, size_t *written)
{
    (void)context;
    reply to = {room, value, written};
    if (name == CL_CONTEXT_NUM_DEVICES)
        return GIVE(to, cl_uint, 1);
    return name == CL_CONTEXT_DEVICES ? GIVE(to, void *, OBJECT) : CL_INVALID_VALUE;
}

static cl_int CL_API_CALL keep_context(cl_context context)
{
    return context ? CL_SUCCESS : CL_INVALID_CONTEXT;
}

static cl_command_queue CL_API_CALL create_queue(cl_context context, cl_device_id device,
                                                 cl_command_queue_properties properties,
                                                 cl_int *error)
{
    (void)context, (void)device, (void)properties;
    return made(OBJECT, CL_SUCCESS, error);
}

static cl_int CL_API_CALL keep_queue(cl_command_queue queue)
{
    return queue ? CL_SUCCESS : CL_INVALID_COMMAND_QUEUE;
}

static cl_program create(const char *kind, const void *data, size_t size, cl_int *error)
{
    (void)fprintf(stderr, "mock: got %s of %lu bytes\n", kind, (unsigned long)size);
    FILE *kept = getenv("MOCK_KEEP") ? fopen(setting("MOCK_KEEP", ""), "wb") : NULL;
    if (kept && (fwrite(data, 1, size, kept) != size || fclose(kept)))
        abort();
    if (strstr(setting("MOCK_DECLINE", ""), kind))
        return made(NULL, CL_INVALID_BINARY, error);
    mock_program *program = calloc(1, sizeof *program + size + 1);
    if (!program)
        return made(NULL, CL_OUT_OF_HOST_MEMORY, error);
    *program = (mock_program){&TABLE, 1, CL_BUILD_NONE, kind, size, .callback_count = 0};
    memcpy(program->data, data, size);
    return made(program, CL_SUCCESS, error);
}

/* Of several strings it keeps the first. */
static cl_program CL_API_CALL from_source(cl_context context, cl_uint count, const char **strings,
                                          const size_t *lengths, cl_int *error)
{
    (void)context, (void)count;
    return create("source", *strings, lengths && *lengths ? *lengths : strlen(*strings), error);
}

static cl_program CL_API_CALL from_il(cl_context context, const void *il, size_t size,
                                      cl_int *error)
{
    (void)context;
    return create("il", il, size, error);
}

static cl_program CL_API_CALL from_binary(cl_context context, cl_uint count,
                                          const cl_device_id *devices, const size_t *sizes,
                                          const unsigned char **binaries, cl_int *status,
                                          cl_int *error)
{
    (void)context, (void)count, (void)devices;
    cl_int result;
    cl_program program = create("binary", *binaries, *sizes, &result);
    return made(made(program, result, status), result, error);
}

static cl_int CL_API_CALL build(cl_program handle, cl_uint count, const cl_device_id *devices,
                                const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
                                void *user)
{
    (void)count, (void)devices;
    mock_program *program = (mock_program *)handle;
    (void)fprintf(stderr, "mock: options '%s'\n", options ? options : "");
    program->status =
        strstr(setting("MOCK_FAIL", ""), program->kind) ? CL_BUILD_ERROR : CL_BUILD_SUCCESS;
    if (notify)
        notify(handle, user);
    return program->status == CL_BUILD_SUCCESS ? CL_SUCCESS : CL_BUILD_PROGRAM_FAILURE;
}

static cl_int CL_API_CALL compile(cl_program handle, cl_uint count, const cl_device_id *devices,
                                  const char *options, cl_uint header_count,
                                  const cl_program *headers, const char **names,
                                  void(CL_CALLBACK *notify)(cl_program, void *), void *user)
{
    (void)header_count, (void)headers, (void)names;
    return build(handle, count, devices, options, notify, user);
}

/* The result has the bytes of the first input. */
static cl_program CL_API_CALL link_parts(cl_context context, cl_uint count,
                                         const cl_device_id *devices, const char *options,
                                         cl_uint input_count, const cl_program *inputs,
                                         void(CL_CALLBACK *notify)(cl_program, void *), void *user,
                                         cl_int *error)
{
    (void)context, (void)input_count;
    const mock_program *first = (mock_program *)inputs[0];
    cl_program linked = create("link", first->data, first->size, error);
    if (!linked)
        return NULL;
    return made(linked, build(linked, count, devices, options, notify, user), error);
}

static size_t count_names(const char *names)
{
    size_t count = *names != '\0';
    for (; *names; names++)
        count += *names == ';';
    return count;
}

/* A program's binary is whatever it was made from. */
static cl_int CL_API_CALL program_info(cl_program handle, cl_program_info name, size_t room,
                                       void *value, size_t *written)
{
    const mock_program *program = (mock_program *)handle;
    reply to = {room, value, written};
    switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT:
        return GIVE(to, cl_uint, program->references);
    case CL_PROGRAM_CONTEXT:
    case CL_PROGRAM_DEVICES:
        return GIVE(to, void *, OBJECT);
    case CL_PROGRAM_NUM_DEVICES:
        return GIVE(to, cl_uint, 1);
    case CL_PROGRAM_SOURCE:
        return give_text(to, strcmp(program->kind, "source") == 0 ? program->data : "");
    case CL_PROGRAM_NUM_KERNELS:
        return GIVE(to, size_t, count_names(setting("MOCK_KERNELS", "k")));
    case CL_PROGRAM_KERNEL_NAMES:
        return give_text(to, setting("MOCK_KERNELS", "k"));
    case CL_PROGRAM_BINARY_SIZES:
        return GIVE(to, size_t, program->size);
    case CL_PROGRAM_BINARIES:
        if (written)
            *written = sizeof(void *);
        return give((reply){program->size, value ? *(void **)value : NULL, NULL}, program->data,
                    program->size);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int CL_API_CALL build_info(cl_program handle, cl_device_id device,
                                     cl_program_build_info name, size_t room, void *value,
                                     size_t *written)
{
    (void)device;
    reply to = {room, value, written};
    if (name == CL_PROGRAM_BUILD_STATUS)
        return GIVE(to, cl_build_status, ((mock_program *)handle)->status);
    if (name == CL_PROGRAM_BINARY_TYPE)
        return GIVE(to, cl_program_binary_type, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    return give_text(to, "");
}

static cl_int CL_API_CALL retain_program(cl_program handle)
{
    ((mock_program *)handle)->references++;
    return CL_SUCCESS;
}

static cl_int CL_API_CALL release_program(cl_program handle)
{
    mock_program *program = (mock_program *)handle;
    if (--program->references)
        return CL_SUCCESS;
    for (size_t i = program->callback_count; i-- > 0;)
        program->on_release[i].notify(handle, program->on_release[i].user);
    free(program);
    return CL_SUCCESS;
}

static cl_int CL_API_CALL add_release_callback(cl_program handle,
                                               void(CL_CALLBACK *notify)(cl_program, void *),
                                               void *user)
{
    mock_program *program = (mock_program *)handle;
    if (!notify || program->callback_count == MOST_CALLBACKS)
        return CL_INVALID_VALUE;
    program->on_release[program->callback_count++] = (callback){notify, user};
    return CL_SUCCESS;
}

static cl_kernel CL_API_CALL create_kernel(cl_program program, const char *name, cl_int *error)
{
    (void)program, (void)name;
    return made(NULL, CL_INVALID_OPERATION, error);
}

static cl_int CL_API_CALL create_kernels(cl_program program, cl_uint room, cl_kernel *kernels,
                                         cl_uint *count)
{
    (void)program, (void)room, (void)kernels;
    if (count)
        *count = 0;
    return CL_INVALID_OPERATION;
}

static void *CL_API_CALL find_function(cl_platform_id platform, const char *name)
{
    (void)platform;
    static const struct {
        const char *name;
        void (*function)(void);
    } all[] = {{"clIcdGetPlatformIDsKHR", (void (*)(void))list_platforms},
               {"clGetPlatformInfo", (void (*)(void))platform_info},
               {"clCreateProgramWithILKHR", (void (*)(void))from_il}};
    if (strcmp(name, setting("MOCK_HIDE", "")) == 0)
        return NULL;
    void *address = NULL;
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        if (strcmp(name, all[i].name) == 0)
            memcpy((void *)&address, (const void *)&all[i].function, sizeof address);
    return address;
}

void *CL_API_CALL clGetExtensionFunctionAddress(const char *name)
{
    return find_function(NULL, name);
}

static const cl_icd_dispatch TABLE = {
    .clGetPlatformIDs = list_platforms,
    .clGetPlatformInfo = platform_info,
    .clGetDeviceIDs = list_devices,
    .clGetDeviceInfo = device_info,
    .clCreateContext = create_context,
    .clGetContextInfo = context_info,
    .clRetainContext = keep_context,
    .clReleaseContext = keep_context,
    .clCreateCommandQueue = create_queue,
    .clReleaseCommandQueue = keep_queue,
    .clCreateProgramWithSource = from_source,
    .clCreateProgramWithIL = from_il,
    .clCreateProgramWithBinary = from_binary,
    .clBuildProgram = build,
    .clCompileProgram = compile,
    .clLinkProgram = link_parts,
    .clGetProgramInfo = program_info,
    .clGetProgramBuildInfo = build_info,
    .clRetainProgram = retain_program,
    .clReleaseProgram = release_program,
    .clSetProgramReleaseCallback = add_release_callback,
    .clCreateKernel = create_kernel,
    .clCreateKernelsInProgram = create_kernels,
    .clGetExtensionFunctionAddressForPlatform = find_function,
};
