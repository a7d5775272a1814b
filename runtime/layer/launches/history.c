/* What the recorder knows of each kernel's launches, and which of them it samples. */
#include "layer/launches/launches.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SIZES_SAMPLED = 12 };

static layer_history *histories;

layer_history *layer_histories(void)
{
    return histories;
}

static layer_history *new_history(const layer_kernel *k, cl_device_id id)
{
    layer_history *h = clp_zalloc(1, sizeof *h);
    if (!h)
        return NULL;
    clp_device device;
    clp_recorded *r = &h->recorded;
    clp_device_query(id, &device);
    clp_buf_puts(&r->name, clp_buf_str(&k->name));
    clp_buf_puts(&r->program, clp_buf_str(&k->program));
    clp_buf_puts(&r->device, clp_device_digest(&device).hex);
    clp_device_title(&device, &r->device_name);
    clp_buf_puts(&r->why_unkept, k->why_unkept ? k->why_unkept : "");
    clp_device_free(&device);
    h->device = id;
    h->next = histories;
    return histories = h;
}

layer_history *layer_history_of(layer_kernel *k, cl_device_id device)
{
    if (k->history && k->history->device == device)
        return k->history;
    layer_history *h = histories;
    while (h && !(h->device == device && clp_equal(clp_buf_str(&h->recorded.name), k->name.data) &&
                  clp_equal(clp_buf_str(&h->recorded.program), clp_buf_str(&k->program))))
        h = h->next;
    return k->history = h ? h : new_history(k, device);
}

void layer_history_note(layer_history *h, const layer_kernel *k, const clp_range *range)
{
    clp_launch *first = &h->first;
    if (!h->recorded.tally.count++) {
        *first = (clp_launch){.range = *range, .steady = ~0U};
        for (cl_uint i = 0; i < k->count; i++)
            clp_launch_add(first, (clp_shape){.is_steady = k->arguments[i].passing == CLP_VALUE},
                           clp_buf_span(&k->arguments[i].value));
    }
    first->steady &= clp_range_agreement(&first->range, range);
    for (size_t i = 0; i < first->count && i < k->count; i++) {
        clp_launch_argument *a = &first->arguments[i];
        const clp_buf *now = &k->arguments[i].value;
        a->shape.is_steady = a->shape.is_steady && now->size && now->size == a->value.size &&
                             memcmp(now->data, a->value.data, now->size) == 0;
    }
}

static double ratio_of(double a, double b)
{
    return a > b ? a / b : b / a;
}

/* Launches 1, 4, 16 and so on follow what drifts. A size unlike all before may be other work. */
bool layer_history_wants_sample(layer_history *h, const clp_range *range)
{
    uint64_t ordinal = h->recorded.tally.count + 1;
    const double *sampled = (const double *)(void *)h->sampled.data;
    size_t count = h->sampled.size / sizeof(double);
    double items = clp_range_items(range), largest = 0;
    bool is_new = true;
    for (size_t i = 0; i < count; i++) {
        is_new &= ratio_of(items, sampled[i]) >= 2;
        largest = sampled[i] > largest ? sampled[i] : largest;
    }
    bool is_wanted = (!(ordinal & (ordinal - 1)) && ordinal & 0x5555555555555555) ||
                     (is_new && (count < MOST_SIZES_SAMPLED || items > largest));
    if (is_wanted)
        clp_buf_add(&h->sampled, &items, sizeof items);
    return is_wanted;
}

/* A launch counts for the sample of the nearest size, and among equals for the last before it. */
void layer_history_add_time(layer_history *h, uint64_t ordinal, double items, uint64_t nanoseconds)
{
    clp_recorded *r = &h->recorded;
    clp_sample *nearest = NULL;
    double least = 0;
    r->tally.nanoseconds += nanoseconds;
    for (clp_sample *s = r->samples; s && s < r->samples + r->count; s++) {
        double distance = ratio_of(items, clp_range_items(&s->launch.range));
        if (!nearest || distance < least || (distance == least && s->ordinal <= ordinal)) {
            nearest = s;
            least = distance;
        }
    }
    if (nearest) {
        nearest->tally.count++;
        nearest->tally.nanoseconds += nanoseconds;
    }
}
