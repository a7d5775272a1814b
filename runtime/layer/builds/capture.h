/* Writes an application's programs to a folder, so that they can be compiled later and elsewhere.
 * docs/layer.md lists the files.
 *
 * The files have the program's *name*. That is a digest of its text, its headers and its options,
 * and of nothing of the machine. So a later run, on any machine, finds by the same name the bundle
 * or the tuning results that were made of the capture. */
#ifndef CLP_LAYER_CAPTURE_H
#define CLP_LAYER_CAPTURE_H

#include "layer/builds/builder.h"

/* Sets the builder's `name`, if the settings need one and the program can have one. */
void layer_name(layer_builder *builder);
/* For a builder that got no name. */
const char *layer_why_unnamed(const layer_builder *builder);
/* What tells the device's profile from another's in the names of files. */
clp_digest layer_profile_digest(const clp_device *device);

/* These two come after layer_name, and warn if they fail. */

/* Writes the program to the folder of --capture. */
void layer_capture(layer_builder *builder);
/* Writes the program to the folder of --record, beside its launches. */
bool layer_capture_for_recording(layer_builder *builder);

#endif
