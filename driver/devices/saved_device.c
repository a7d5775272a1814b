#include "devices/saved_device.h"

#include "devices/macros.h"

#include <stdio.h>

static json_t *forms_json(const clp_device *device)
{
    json_t *array = json_array();
    FOR_FORMS (form, CLP_ALL_FORMS)
        if (clp_device_takes(device, form))
            json_array_append_new(array, json_text(CLP_FORMS[form]->name));
    return array;
}

static void set_text(json_t *object, const char *key, const clp_buf *text)
{
    json_object_set_new(object, key, json_text(clp_buf_str(text)));
}

/* Older profiles have a vendor's architecture only as a number, under a key of that vendor's. That
 * key is written too, with 0 for another vendor's device. */
static void set_arch(json_t *object, const clp_device *d)
{
    set_text(object, "arch", &d->arch);
    FOR_FORMS (form, CLP_ALL_FORMS) {
        const clp_arches *arches = CLP_FORMS[form]->arches;
        if (!arches || !arches->profile_key)
            continue;
        unsigned number = clp_number_after(clp_buf_str(&d->arch), arches->prefix);
        json_object_set_new(object, arches->profile_key, json_integer(number));
    }
}

json_t *saved_device_write(const clp_device *d)
{
    clp_buf profile = {0};
    clp_device_profile(d, &profile);
    json_t *object = json_object();
    set_text(object, "name", &d->name);
    set_text(object, "vendor", &d->vendor);
    set_text(object, "version", &d->version);
    set_text(object, "driver_version", &d->driver_version);
    set_text(object, "platform", &d->platform_name);
    set_text(object, "platform_version", &d->platform_version);
    json_object_set_new(object, "address_bits", json_integer(d->address_bits));
    json_object_set_new(object, "images", json_boolean(d->has_images));
    json_object_set_new(object, "gpu", json_boolean(d->is_gpu));
    json_object_set_new(object, "little_endian", json_boolean(d->is_little_endian));
    json_object_set_new(object, "embedded", json_boolean(d->is_embedded));
    json_object_set_new(object, "vector_bits", json_integer(d->vector_bits));
    json_object_set_new(object, "loads", forms_json(d));
    json_object_set_new(object, "il_versions", json_words(clp_buf_str(&d->il_versions)));
    json_object_set_new(object, "extensions", json_words(clp_buf_str(&d->extensions)));
    set_text(object, "profile", &profile);
    set_arch(object, d);
    driver_macros_save(d, object);
    clp_buf_free(&profile);
    return object;
}

void saved_device_arch(const json_t *saved, clp_buf *arch)
{
    clp_buf_puts(arch, json_member(saved, "arch"));
    FOR_FORMS (form, CLP_ALL_FORMS) {
        const clp_arches *arches = CLP_FORMS[form]->arches;
        if (arch->size || !arches || !arches->profile_key)
            continue;
        unsigned number = json_count(saved, arches->profile_key);
        if (number)
            clp_buf_printf(arch, "%s%u", arches->prefix, number);
    }
}

static void read_words(const json_t *saved, const char *key, clp_buf *words)
{
    const json_t *array = json_object_get(saved, key);
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *word = json_string_value(json_array_get(array, i));
        if (word)
            clp_buf_printf(words, "%s%s", words->size ? " " : "", word);
    }
}

static bool read_flag(const json_t *saved, const char *key)
{
    return json_is_true(json_object_get(saved, key));
}

/* Each guess is what most devices answer, or else the answer that keeps an image from the
 * device. */
static void guess_what_is_missing(const json_t *saved, clp_device *d, clp_list *assumed)
{
    enum { NARROWEST_VECTOR_BITS = 128 };
    if (!json_object_get(saved, "arch") && !d->arch.size && d->driver->query_arch)
        clp_list_add(assumed, "the device is no GPU that --arch names");
    if (!json_object_get(saved, "gpu")) {
        d->is_gpu = d->arch.size > 0;
        clp_list_add(assumed, d->is_gpu ? "it is a GPU" : "it is a CPU");
    }
    if (!json_object_get(saved, "little_endian")) {
        d->is_little_endian = true;
        d->is_embedded = clp_has_word(json_member(saved, "profile"), "macro=__EMBEDDED_PROFILE__");
        clp_list_addf(assumed, "it is little-endian%s", d->is_embedded ? "" : " and not embedded");
    }
    if (!json_object_get(saved, "vector_bits") && d->driver->faulty_builtins_before) {
        d->vector_bits = NARROWEST_VECTOR_BITS;
        clp_list_addf(assumed, "its vectors have %d bits", NARROWEST_VECTOR_BITS);
    }
    if (!*json_member(saved, "dialect"))
        clp_list_add(assumed, "its driver was not asked for an image's macros");
}

void saved_device_read(const json_t *saved, clp_device *d, clp_list *assumed)
{
    *d = (clp_device){.address_bits = json_count(saved, "address_bits"),
                      .vector_bits = json_count(saved, "vector_bits"),
                      .has_images = read_flag(saved, "images"),
                      .is_gpu = read_flag(saved, "gpu"),
                      .is_little_endian = read_flag(saved, "little_endian"),
                      .is_embedded = read_flag(saved, "embedded")};
    clp_buf_puts(&d->name, json_member(saved, "name"));
    clp_buf_puts(&d->vendor, json_member(saved, "vendor"));
    clp_buf_puts(&d->version, json_member(saved, "version"));
    clp_buf_puts(&d->driver_version, json_member(saved, "driver_version"));
    clp_buf_puts(&d->platform_name, json_member(saved, "platform"));
    clp_buf_puts(&d->platform_version, json_member(saved, "platform_version"));
    read_words(saved, "extensions", &d->extensions);
    read_words(saved, "il_versions", &d->il_versions);
    saved_device_arch(saved, &d->arch);
    clp_device_identify(d);
    d->spirv = clp_highest_spirv(clp_buf_str(&d->il_versions));
    /* The digest is of the driver's own spacing of its extensions, which the array has lost. */
    (void)snprintf(d->dialect.hex, sizeof d->dialect.hex, "%s", json_member(saved, "dialect"));
    guess_what_is_missing(saved, d, assumed);
}
