/* The allocator of Numba's runtime, for the rules. Sizes are 64 bits wide on every target.
 *
 * A block's size is a power of two, and one that is freed waits for the next request of that size.
 * The whole heap is emptied for each call of the rules, since Numba leaks what an exception or an
 * unfinished generator leaves behind.
 */
#include <string.h>

#include "host.h"

enum { SMALLEST = 64, HEADER = 16 };

/* extraction.py relies on the places of the first two. */
typedef struct {
    int64_t references;
    void *data;
    int64_t size;
    void (*finish)(void *data, int64_t size, void *unused);
    void (*finish_items)(void *data);
    bool is_resizable;
} MemInfo;

int32_t plybreed_enter_heap(void *) {
    Heap *heap = &running->heap;
    if (!heap->users++ && heap->top != heap->start) {
        heap->top = heap->start;
        memset(heap->unused, 0, sizeof heap->unused);
    }
    return 0;
}

void plybreed_leave_heap(void) { running->heap.users--; }

static int *class_of(void *data) { return (int *)((char *)data - HEADER); }

void *NRT_Allocate(int64_t size) {
    if (size < 0 || size > HEAP_BYTES - HEADER) return NULL;
    Heap *heap = &running->heap;
    int class = 64 - __builtin_clzll((uint64_t)(size + HEADER - 1) / SMALLEST * 2 + 1) - 1;
    void **block = heap->unused[class];
    if (block) {
        heap->unused[class] = *block;
        return block;
    }
    char *end = heap->top + ((size_t)SMALLEST << class);
    if (end - heap->start > HEAP_BYTES || !extend_heap(end)) return NULL;
    void *data = heap->top + HEADER;
    heap->top = end;
    *class_of(data) = class;
    return data;
}

void NRT_Free(void *data) {
    if (!data) return;
    void **first = &running->heap.unused[*class_of(data)];
    *(void **)data = *first;
    *first = data;
}

void *NRT_Reallocate(void *data, int64_t size) {
    int64_t room = data ? ((int64_t)SMALLEST << *class_of(data)) - HEADER : 0;
    if (data && 0 <= size && size <= room) return data;
    void *moved = NRT_Allocate(size);
    if (moved && data) {
        memcpy(moved, data, room);
        NRT_Free(data);
    }
    return moved;
}

MemInfo *NRT_MemInfo_alloc_aligned(int64_t size, uint32_t alignment) {
    if (size < 0 || size > HEAP_BYTES) return NULL;
    MemInfo *info = NRT_Allocate(sizeof(MemInfo) + size + alignment);
    if (!info) return NULL;
    char *data = (char *)(info + 1);
    *info = (MemInfo){1, data + (-(uintptr_t)data & (alignment - 1)), size};
    return info;
}

MemInfo *NRT_MemInfo_alloc(int64_t size) { return NRT_MemInfo_alloc_aligned(size, 8); }

MemInfo *NRT_MemInfo_alloc_dtor(int64_t size, void (*finish)(void *, int64_t, void *)) {
    MemInfo *info = NRT_MemInfo_alloc(size);
    if (info) info->finish = finish;
    return info;
}

void *NRT_MemInfo_varsize_alloc(MemInfo *info, int64_t size) {
    void *data = NRT_Allocate(size);
    return data ? (info->data = data) : NULL;
}

void *NRT_MemInfo_varsize_realloc(MemInfo *info, int64_t size) {
    void *data = NRT_Reallocate(info->data, size);
    return data ? (info->data = data) : NULL;
}

void NRT_MemInfo_varsize_free(MemInfo *info, void *data) {
    NRT_Free(data);
    if (data == info->data) info->data = NULL;
}

MemInfo *NRT_MemInfo_new_varsize_dtor(int64_t size, void (*finish_items)(void *)) {
    MemInfo *info = NRT_Allocate(sizeof(MemInfo));
    if (!info) return NULL;
    *info = (MemInfo){1, .finish_items = finish_items, .is_resizable = true};
    return NRT_MemInfo_varsize_alloc(info, size) ? info : NULL;
}

MemInfo *NRT_MemInfo_new_varsize(int64_t size) { return NRT_MemInfo_new_varsize_dtor(size, NULL); }

void NRT_MemInfo_call_dtor(MemInfo *info) {
    if (info->finish) info->finish(info->data, info->size, NULL);
    if (info->finish_items) info->finish_items(info->data);
    if (info->is_resizable) NRT_Free(info->data);
    NRT_Free(info);
}
