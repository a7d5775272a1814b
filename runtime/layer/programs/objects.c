#include "layer/programs/objects.h"

#include "cache/key.h"

#include <stdlib.h>

layer_object *layer_objects_add(layer_objects *objects)
{
    if (!clp_reserve(&objects->items, &objects->capacity, objects->count + 1, sizeof(layer_object)))
        return NULL;
    objects->count++;
    return &objects->items[objects->count - 1];
}

static void copy(clp_buf *to, const clp_buf *from)
{
    if (from->size)
        clp_buf_add(to, from->data, from->size);
}

void layer_objects_extend(layer_objects *objects, const layer_objects *more)
{
    for (size_t i = 0; i < more->count; i++) {
        const layer_object *from = &more->items[i];
        layer_object *to = layer_objects_add(objects);
        if (!to)
            return;
        copy(&to->portable, &from->portable);
        copy(&to->for_gpu, &from->for_gpu);
        copy(&to->arch, &from->arch);
        copy(&to->text, &from->text);
        copy(&to->options, &from->options);
    }
}

void layer_objects_identify(const layer_objects *objects, clp_buf *text)
{
    for (size_t i = 0; i < objects->count; i++) {
        const layer_object *object = &objects->items[i];
        clp_key_add(text, "object", clp_buf_span(&object->portable));
        clp_key_add(text, "for its GPU", clp_buf_span(&object->for_gpu));
        clp_key_add(text, "text", clp_buf_span(&object->text));
        clp_key_add(text, "options", clp_buf_span(&object->options));
    }
}

void layer_objects_free(layer_objects *objects)
{
    for (size_t i = 0; i < objects->count; i++) {
        layer_object *object = &objects->items[i];
        clp_buf_free(&object->portable);
        clp_buf_free(&object->for_gpu);
        clp_buf_free(&object->arch);
        clp_buf_free(&object->text);
        clp_buf_free(&object->options);
    }
    free(objects->items);
    *objects = (layer_objects){0};
}
