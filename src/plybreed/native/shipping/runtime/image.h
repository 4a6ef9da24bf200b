/* As `Image` in image.py. Each list of places stops at END. */
#pragma once
#include <stddef.h>
#include <stdint.h>

#define END UINT32_MAX

typedef void (*Code)(void);

typedef struct {
    const uint8_t *runs;
    size_t runs_size;
    const uint8_t *contents;
    const uint32_t *copies, *data_pointers, *code_pointers;
    const Code *const *kernels; /* those of each build in turn */
    size_t kernel_count;
} Image;

extern const Image image;
