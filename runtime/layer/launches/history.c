#include "layer/launches/history.h"

#include "layer/launches/argument_calls.h"

/* After this many samples, a new size is sampled only if it is the largest yet. */
enum { MOST_SIZES_SAMPLED = 12 };
/* A size is new if it differs from each sampled one by this factor or more. */
#define NEW_SIZE_RATIO 2.0

static layer_history *histories;

layer_history *layer_histories(void)
{
    return histories;
}

static layer_history *add_history(const layer_kernel *kernel, cl_device_id id)
{
    layer_history *history = clp_zalloc(1, sizeof *history);
    if (!history)
        return NULL;
    clp_device device;
    clp_recorded *recorded = &history->recorded;
    clp_device_query(id, &device);
    clp_buf_puts(&recorded->name, clp_buf_str(&kernel->name));
    clp_buf_puts(&recorded->program, clp_buf_str(&kernel->program_name));
    clp_buf_puts(&recorded->device, clp_device_digest(&device).hex);
    clp_device_title(&device, &recorded->device_name);
    clp_buf_puts(&recorded->why_unkept, kernel->why_unkept ? kernel->why_unkept : "");
    clp_device_free(&device);
    history->device = id;
    history->next = histories;
    histories = history;
    return history;
}

static layer_history *find_history(const layer_kernel *kernel, cl_device_id device)
{
    for (layer_history *history = histories; history; history = history->next) {
        const clp_recorded *recorded = &history->recorded;
        if (history->device == device &&
            clp_equal(clp_buf_str(&recorded->name), clp_buf_str(&kernel->name)) &&
            clp_equal(clp_buf_str(&recorded->program), clp_buf_str(&kernel->program_name)))
            return history;
    }
    return NULL;
}

layer_history *layer_history_of(layer_kernel *kernel, cl_device_id device)
{
    if (kernel->history && kernel->history->device == device)
        return kernel->history;
    kernel->history = find_history(kernel, device);
    if (!kernel->history)
        kernel->history = add_history(kernel, device);
    return kernel->history;
}

/* The larger over the smaller. */
static double ratio_of(double a, double b)
{
    CLP_ASSERT(a >= 1 && b >= 1); /* clp_range_of refuses a launch of no work-items */
    return a > b ? a / b : b / a;
}

static bool is_power_of_four(uint64_t number)
{
    const uint64_t EVEN_BITS = 0x5555555555555555;
    bool has_one_bit_at_most = (number & (number - 1)) == 0;
    return has_one_bit_at_most && (number & EVEN_BITS);
}

static bool wants_size(const layer_history *history, double work_items)
{
    const double *sampled = (const double *)(const void *)history->sampled_sizes.data;
    size_t count = history->sampled_sizes.size / sizeof(double);
    bool is_largest = true;
    for (size_t i = 0; i < count; i++) {
        if (ratio_of(work_items, sampled[i]) < NEW_SIZE_RATIO)
            return false;
        if (sampled[i] >= work_items)
            is_largest = false;
    }
    return count < MOST_SIZES_SAMPLED || is_largest;
}

/* Launches 1, 4, 16 and so on are sampled, to follow data that changes as the application runs. So
 * is a launch of a size unlike all before, which may be other work. */
bool layer_history_choose_sample(layer_history *history, const clp_range *range)
{
    uint64_t ordinal = history->recorded.tally.count + 1;
    double work_items = clp_range_items(range);
    if (!is_power_of_four(ordinal) && !wants_size(history, work_items))
        return false;
    clp_buf_add(&history->sampled_sizes, &work_items, sizeof work_items);
    return true;
}

/* At first the sizes are steady, and so is each argument that is a plain value. */
static void note_first(clp_launch *first, const layer_kernel *kernel, const clp_range *range,
                       cl_device_id device)
{
    *first = (clp_launch){
        .range = *range, .steady = CLP_STEADY_RANGE, .alignment = clp_buffer_alignment(device)};
    for (cl_uint i = 0; i < kernel->argument_count; i++) {
        const layer_argument *argument = &kernel->arguments[i];
        clp_shape shape = {.is_steady = argument->passing == CLP_VALUE};
        clp_launch_add(first, shape, clp_buf_span(&argument->value));
    }
}

void layer_history_note(layer_history *history, const layer_kernel *kernel, const clp_range *range)
{
    clp_launch *first = &history->first;
    if (history->recorded.tally.count == 0)
        note_first(first, kernel, range, history->device);
    history->recorded.tally.count++;
    if (layer_knows_arguments(kernel)) /* no copy gets any other launch */
        first->alignment = layer_alignment_of_buffers(kernel, first->alignment);
    first->steady &= clp_range_agreement(&first->range, range);
    for (size_t i = 0; i < first->count && i < kernel->argument_count; i++) {
        clp_launch_argument *argument = &first->arguments[i];
        clp_span now = clp_buf_span(&kernel->arguments[i].value);
        if (!now.size || !clp_span_equal(now, clp_buf_span(&argument->value)))
            argument->shape.is_steady = false;
    }
}

/* The sample that stands for a launch is that of the nearest size, and among equals the last one
 * before the launch. NULL if there are no samples. */
static clp_sample *nearest_sample(const clp_recorded *recorded, uint64_t ordinal, double work_items)
{
    clp_sample *nearest = NULL;
    double least = 0;
    for (size_t i = 0; i < recorded->count; i++) {
        clp_sample *sample = &recorded->samples[i];
        double distance = ratio_of(work_items, clp_range_items(&sample->launch.range));
        if (!nearest || distance < least || (distance == least && sample->ordinal <= ordinal)) {
            nearest = sample;
            least = distance;
        }
    }
    return nearest;
}

void layer_history_add_time(layer_history *history, uint64_t ordinal, double work_items,
                            uint64_t nanoseconds)
{
    history->recorded.tally.nanoseconds += nanoseconds;
    clp_sample *sample = nearest_sample(&history->recorded, ordinal, work_items);
    if (sample) {
        sample->tally.count++;
        sample->tally.nanoseconds += nanoseconds;
    }
}
