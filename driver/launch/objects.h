/* Parses the kernel's arguments on the command line that are not plain numbers:
 *
 *     in:image2d:uchar4:64x64:norm=random     an image: its kind, its pixel and its sizes
 *     sampler=normalized,repeat,linear        a sampler
 *     struct:int=1:float[2]=0.5,2             a struct, by its members
 *     struct=@FILE                            a struct, by its bytes
 *
 * arguments.c sees which of them an argument is, and has given it its label. */
#ifndef LAUNCH_OBJECTS_H
#define LAUNCH_OBJECTS_H

#include "common/message.h"
#include "format/launch.h"

/* Fails with the message "the argument '...'", followed by `why`. */
exit_status argument_refuse(const clp_launch_argument *a, const char *why);

/* `fields` are those between the colons, after the direction. It sets the argument's type, and all
 * of its shape but the size in bytes. Sizes may use the macros of the -D options in `flags`. */
exit_status image_parse(clp_launch_argument *a, char *const *fields, size_t count,
                        const clp_list *flags);
/* The type of the numbers in an image's memory. `scalar` is NULL where channels are packed. */
clp_value_type image_element(const clp_shape *image);
/* Whether a kernel's argument of that type, such as image2d_t, takes the image. */
bool image_is_kind(const clp_shape *image, const char *type);

/* For these two, `text` is what follows the word "sampler" or "struct". */
exit_status sampler_parse(clp_launch_argument *a, const char *text);
exit_status struct_parse(clp_launch_argument *a, const char *text);

#endif
