/* Images, samplers and structs, as the command line spells them. */
#ifndef LAUNCH_OBJECTS_H
#define LAUNCH_OBJECTS_H

#include "common/message.h"
#include "format/launch.h"

/* Says "the argument '...'", and then `why`. */
exit_status argument_refuse(const clp_launch_argument *a, const char *why);

/* `fields` are those after the direction. It sets all of the shape but the size. */
exit_status image_parse(clp_launch_argument *a, char *const *fields, size_t count,
                        const clp_list *flags);
/* The type of the numbers in an image's memory. `scalar` is NULL where they are packed. */
clp_value_type image_element(const clp_shape *image);
/* Whether a kernel's argument of that type, such as image2d_t, takes the image. */
bool image_is_kind(const clp_shape *image, const char *type);

/* Each gets what follows its keyword. */
exit_status sampler_parse(clp_launch_argument *a, const char *text);
exit_status struct_parse(clp_launch_argument *a, const char *text);

#endif
