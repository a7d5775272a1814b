/* Tells `clpipe exec` what the layer did. Each event appends a line "EVENT NUMBER" to the file
 * that CLPIPE_SUMMARY names, and driver/commands/exec.c sums them up. */
#ifndef CLP_LAYER_SUMMARY_H
#define CLP_LAYER_SUMMARY_H

/* The line's number is `seconds_saved` in microseconds. A cost is negative. */
void layer_count(const char *event, double seconds_saved);
/* The line's number is a count of launches. There is no line for 0. */
void layer_count_launches(const char *event, unsigned long long count);

#endif
