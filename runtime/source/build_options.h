/* Lists of OpenCL's build options: parsing the text that clBuildProgram takes, comparing and
 * joining lists, and spelling a list as text again. option_table.h says what each option means.
 *
 * A parsed list has one item for each option, in one spelling, so "-D N -I dir" becomes "-DN=1" and
 * "-Idir". The other functions take such lists. */
#ifndef CLP_BUILD_OPTIONS_H
#define CLP_BUILD_OPTIONS_H

#include "source/option_table.h"

/* Adds the options in `text`, which may be NULL. */
bool clp_options_parse(const char *text, clp_list *options, clp_buf *error);
/* The same, as a driver reads the text. */
bool clp_options_parse_as(clp_quoting quoting, const char *text, clp_list *options, clp_buf *error);
/* Adds one option, in the spelling of a parsed list. */
void clp_options_add(clp_list *options, const char *option);

bool clp_option_is_macro(const char *option);
/* The name in a -D or a -U. */
clp_span clp_option_macro(const char *option);
/* Whether one of the options is a -D or a -U. */
bool clp_options_have_macro(const clp_list *options);
/* The first -D or -U of that name, or NULL. */
const char *clp_options_find_macro(const clp_list *options, clp_span name);
/* Whether there is one. */
bool clp_options_set_macro(const clp_list *options, clp_span name);
/* False only if `text` would not parse to a list with `option`, which is a -D. It parses
 * nothing. */
bool clp_options_may_define(const char *text, const char *option);
/* Whether the option can change the meaning of a program, so that an image must record it. */
bool clp_option_shapes_code(const char *option);
/* Whether an image honours the option, whatever it was compiled with. */
bool clp_option_suits_any_image(const char *option);
/* The version of OpenCL C in a value of -cl-std: 120 for "CL1.2". C++ for OpenCL 1.0 counts as 2.0,
 * on which it is built, and 2021 as 3.0. */
unsigned clp_language_version(const char *standard);
/* Whether the option of `row` always holds in the language that the options name. */
bool clp_options_imply(const clp_list *options, const clp_build_option *row);
/* Whether the list has the option of `row`, or one that includes it, as -cl-fast-relaxed-math
 * includes -cl-mad-enable. */
bool clp_options_include(const clp_list *options, const clp_build_option *row);
/* Makes `option`, which is a -cl-std, the only one of those. */
void clp_options_set_language(clp_list *options, const char *option);
/* Appends the options as text for clBuildProgram. */
void clp_options_format(const clp_list *options, clp_buf *out);

/* overrides.c. Each takes time in proportion to the lists, and marks `out` when memory runs out. */

/* Adds the wanted options that an image built with `built` does not honour. */
void clp_options_unmet(const clp_list *wanted, const clp_list *built, clp_list *out);
/* Adds the options that no later one overrides. */
void clp_options_final(const clp_list *options, clp_list *out);
/* Adds the options that are not in force in `others`. */
void clp_options_subtract(const clp_list *options, const clp_list *others, clp_list *out);
/* Adds `built` and then `wanted`, less what `wanted` overrides. */
void clp_options_merge(const clp_list *built, const clp_list *wanted, clp_list *out);

#endif
