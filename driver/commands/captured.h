/* `clpipe FOLDER --out-dir=DIR`: compiles the programs that `clpipe exec --capture` saved from an
 * application, into the bundles that `clpipe exec --bundles` gives back to it.
 *
 * Each program gets the build options and the device that the application had. A program is some
 * files whose names start with its digest, NAME; docs/layer.md has their contents:
 *
 *     NAME.cl, NAME.options    source that was built, and its build options
 *     NAME.cl, NAME.object     source that was compiled to be linked, and its build options
 *     NAME.link, NAME.options  the names of the objects that were linked, and the link's options
 *     NAME.DEVICE.profile      clpipe-cc's arguments for a device that it was built for
 *     NAME.profile             the same, for the last such device */
#ifndef DRIVER_CAPTURED_H
#define DRIVER_CAPTURED_H

#include "options/options.h"

/* The options' only input must be a folder. A program that fails does not stop the others, and the
 * result is the worst status. */
exit_status compile_captured(const compile_options *o);

#endif
