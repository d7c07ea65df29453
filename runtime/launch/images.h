// The words that launch files use for images and samplers.
#ifndef RUNTIME_LAUNCH_IMAGES_H
#define RUNTIME_LAUNCH_IMAGES_H

#include "runtime/error.h"
#include "runtime/launch/launch.h"

// The cl_mem_object_type for a name such as "image2d_t", or 0.
unsigned image_type_from_name(const char *name);
// How many sizes such an image takes, counting the length of an array.
unsigned image_dimensions(unsigned image_type);

bool image_format_from_words(const char *order, const char *channel_type, ImageShape *shape,
                             ElementType *pixel, GError **error);
// The reverse: "ORDER, TYPE", or NULL for a format that has no words.
char *image_format_words(unsigned order, unsigned channel_type);

SamplerMode sampler_default(void);
bool sampler_apply_word(SamplerMode *mode, const char *word, GError **error);
char *sampler_mode_words(SamplerMode mode);

#endif
