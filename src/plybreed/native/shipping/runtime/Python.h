/* As much of Python's header as Numba's containers need, with the rules' heap for their memory. */
#pragma once
#include <assert.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef int64_t Py_ssize_t, Py_hash_t;

#define PY_SSIZE_T_MAX INTPTR_MAX
#define SIZEOF_VOID_P __SIZEOF_POINTER__

void *NRT_Allocate(int64_t size), *NRT_Reallocate(void *data, int64_t size), NRT_Free(void *data);

#define malloc NRT_Allocate
#define realloc NRT_Reallocate
#define free NRT_Free
#define printf(...) 0
#define puts(text) 0
