#include "devices/variant_devices.h"

#include "devices/macros.h"
#include "devices/profile.h"

#include <stdlib.h>

static bool is_for_local_device(const code_options *o)
{
    return o->target.device && !o->target.profile;
}

/* Variants with equal keys share a description. A local driver's answers depend on the options that
 * it is asked with, such as the language. */
static size_t number_of_device(const variant *v, clp_index *keys)
{
    const code_options *o = &v->options.code;
    clp_list words = {0};
    clp_buf key = {0};
    if (o->target.profile)
        clp_list_addf(&words, "--profile=%s", o->target.profile);
    if (o->target.device)
        clp_list_addf(&words, "--device=%s", o->target.device);
    if (is_for_local_device(o))
        clp_list_extend(&words, &v->other_build_options);
    clp_join_words(&words, &key);
    size_t number = clp_index_add(keys, clp_buf_str(&key));
    clp_list_free(&words);
    clp_buf_free(&key);
    return number;
}

/* Describes the device of the variant at `first`, which is the first to have that number. */
static exit_status describe(const variant_list *variants, const size_t *numbers, size_t first,
                            const clp_list *inputs, clp_list *args)
{
    code_options shared = variants->items[first].options.code;
    shared.source.build = variants->items[first].other_build_options;
    clp_index names = {0};
    clp_list words = {0};
    clp_buf text = {0};
    exit_status status = STATUS_DONE;
    for (size_t i = first; !status && is_for_local_device(&shared) && i < variants->count; i++) {
        const code_options *o = &variants->items[i].options.code;
        if (numbers[i] == numbers[first])
            status = driver_macros_find(o, inputs, &o->source.build, &names);
    }
    if (!status)
        status = profile_add_args(&shared, &names, &words);
    clp_join_words(&words, &text);
    clp_list_addf(args, "--device-args=%s", clp_buf_str(&text));
    clp_index_free(&names);
    clp_list_free(&words);
    clp_buf_free(&text);
    return status;
}

exit_status variant_devices_add_args(const variant_list *variants, const clp_list *inputs,
                                     clp_list *args)
{
    clp_index keys = {0};
    size_t *numbers = clp_zalloc(variants->count, sizeof *numbers);
    for (size_t i = 0; i < variants->count; i++)
        numbers[i] = number_of_device(&variants->items[i], &keys);
    exit_status status = STATUS_DONE;
    size_t described = 0;
    for (size_t i = 0; !status && i < variants->count; i++) {
        if (numbers[i] == described) {
            status = describe(variants, numbers, i, inputs, args);
            described++;
        }
        if (status)
            variant_take_blame(&variants->items[i]);
        clp_list_addf(args, "--device-of-variant=%zu", numbers[i]);
    }
    clp_index_free(&keys);
    free(numbers);
    return status;
}
