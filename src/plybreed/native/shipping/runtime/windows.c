/* The little that a DLL needs of a C runtime, beyond Windows' own. */
#include <stdint.h>

int DllMainCRTStartup(void *, uint32_t, void *) { return 1; }

/* The linker sorts each thread's variables between these two, and tells Windows of `_tls_used`. */
__attribute__((section(".tls"))) char _tls_start = 0;
__attribute__((section(".tls$ZZZ"))) char _tls_end = 0;
uint32_t _tls_index;
static void (*const no_callbacks[1])(void);

__attribute__((used)) const struct {
    const void *start, *end, *index, *callbacks;
    uint32_t zero_fill, characteristics;
} _tls_used = {&_tls_start, &_tls_end, &_tls_index, no_callbacks};
