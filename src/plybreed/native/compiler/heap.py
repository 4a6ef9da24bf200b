"""A quicker runtime than Numba's, for users' rules that keep their lists and arrays to themselves.

Each thread has a heap of 64 blocks, and a word with a bit for each that is free. A block holds a
count of references and, if they fit, the items. What does not fit goes to Python's allocator. No
other thread sees a block, so counting takes no lock, and LLVM drops it for a lent array.

Every block is freed as a kernel calls the rules, since Numba leaks what an exception or an
unfinished generator leaves behind.
"""

from typing import Any

from llvmlite import binding

from plybreed.native.compiler.aliasing import tag_text

BLOCKS, HEADER, ROOM = 64, 56, 1032  # together an odd number of cache lines, so that blocks spread
ALLOCATING = {"NRT_MemInfo_alloc", "NRT_MemInfo_alloc_aligned", "NRT_MemInfo_new_varsize"}
ALLOCATING |= {"NRT_MemInfo_new_varsize_dtor"}
UNCHANGED = {"NRT_Allocate", "NRT_Free"}  # which know nothing of blocks

RUNTIME = f"""
; references, items, what releases the items, its heap, its bit there or 0, its room,
; that bit again if setting it is all that freeing takes or else 0, and that room
%Block = type {{ i64, ptr, ptr, ptr, i64, i64, i64, [{ROOM} x i8] }}
; the free blocks, all the blocks, the blocks
%Heap = type {{ i64, i64, [{BLOCKS} x %Block] }}

@plybreed_thread_key = external global i8
@plybreed.empty_heap = internal global {{ i64, i64 }} zeroinitializer
declare ptr @plybreed_thread_read(i64)
declare i32 @plybreed_thread_write(i64, ptr)
declare ptr @plybreed_thread_malloc(i64)
declare ptr @PyMem_RawMalloc(i64)
declare ptr @PyMem_RawRealloc(ptr, i64)
declare void @PyMem_RawFree(ptr)

; It gives a thread the same answer each time, so one call serves a whole function.
define nonnull ptr @plybreed.heap() noinline nounwind willreturn speculatable memory(none) {{
  %address = ptrtoint ptr @plybreed_thread_key to i64
  %key = sub i64 %address, 1
  %known = call ptr @plybreed_thread_read(i64 %key)
  %is_first = icmp eq ptr %known, null
  br i1 %is_first, label %make, label %found
found:
  ret ptr %known
make:
  %heap = call ptr @plybreed_thread_malloc(i64 {16 + BLOCKS * (HEADER + ROOM)})
  %has_failed = icmp eq ptr %heap, null
  br i1 %has_failed, label %lack, label %mark
lack:
  ret ptr @plybreed.empty_heap
mark:
  %index = phi i64 [0, %make], [%next, %mark]
  %block = getelementptr %Heap, ptr %heap, i32 0, i32 2, i64 %index
  %bit = shl i64 1, %index
  call void @plybreed.mark(ptr %block, ptr %heap, i64 %bit, i64 {ROOM})
  %next = add i64 %index, 1
  %is_last = icmp eq i64 %next, {BLOCKS}
  br i1 %is_last, label %keep, label %mark, !llvm.loop !1
keep:
  store <2 x i64> <i64 -1, i64 -1>, ptr %heap, align 8
  call i32 @plybreed_thread_write(i64 %key, ptr %heap)
  ret ptr %heap
}}

define void @plybreed.free_all() alwaysinline {{
  %heap = call ptr @plybreed.heap()
  %all_at = getelementptr %Heap, ptr %heap, i32 0, i32 1
  %all = load i64, ptr %all_at
  store i64 %all, ptr %heap, !tbaa !13
  ret void
}}

define noalias ptr @plybreed.take_other(i64 %size) noinline cold nounwind willreturn
    memory(inaccessiblemem: readwrite) {{
  %whole = call i64 @llvm.uadd.sat.i64(i64 %size, i64 {HEADER})
  %block = call ptr @PyMem_RawMalloc(i64 %whole)
  %has_failed = icmp eq ptr %block, null
  br i1 %has_failed, label %done, label %fill
fill:
  call void @plybreed.mark(ptr %block, ptr null, i64 0, i64 %size)
  br label %done
done:
  ret ptr %block
}}

define void @plybreed.mark(ptr %block, ptr %heap, i64 %bit, i64 %room) alwaysinline {{
  %heap_at = getelementptr %Block, ptr %block, i32 0, i32 3
  store ptr %heap, ptr %heap_at
  %bit_at = getelementptr %Block, ptr %block, i32 0, i32 4
  store i64 %bit, ptr %bit_at
  %room_at = getelementptr %Block, ptr %block, i32 0, i32 5
  store i64 %room, ptr %room_at
  ret void
}}

define void @plybreed.set_quick_bit(ptr %block, i64 %bit) alwaysinline {{
  %quick_at = getelementptr %Block, ptr %block, i32 0, i32 6
  store i64 %bit, ptr %quick_at, !tbaa !14
  ret void
}}

define void @plybreed.give_back(ptr %block) noinline cold nounwind willreturn {{
  %items = call ptr @NRT_MemInfo_data_fast(ptr %block)
  %release_at = getelementptr %Block, ptr %block, i32 0, i32 2
  %release = load ptr, ptr %release_at
  %is_plain = icmp eq ptr %release, null
  br i1 %is_plain, label %empty, label %nested, !prof !0
nested:
  call void %release(ptr %items)
  br label %empty
empty:
  call void @NRT_MemInfo_varsize_free(ptr %block, ptr %items)
  %bit_at = getelementptr %Block, ptr %block, i32 0, i32 4
  %bit = load i64, ptr %bit_at
  %is_own = icmp ne i64 %bit, 0
  br i1 %is_own, label %quick, label %slow, !prof !0
quick:
  %heap_at = getelementptr %Block, ptr %block, i32 0, i32 3
  %heap = load ptr, ptr %heap_at
  %free = load i64, ptr %heap
  %more = or i64 %free, %bit
  store i64 %more, ptr %heap
  ret void
slow:
  call void @PyMem_RawFree(ptr %block)
  ret void
}}

define ptr @NRT_MemInfo_new_varsize_dtor(i64 %size, ptr %release) alwaysinline {{
  %heap = call ptr @plybreed.heap()
  %free = load i64, ptr %heap, !tbaa !13
  %has_free = icmp ne i64 %free, 0
  %fits = icmp ule i64 %size, {ROOM}
  %is_quick = and i1 %has_free, %fits
  br i1 %is_quick, label %quick, label %slow, !prof !0
quick:
  %lower = sub i64 %free, 1
  %rest = and i64 %free, %lower
  store i64 %rest, ptr %heap, !tbaa !13
  %own_bit = xor i64 %free, %rest
  %index = call i64 @llvm.cttz.i64(i64 %free, i1 true)
  %own = getelementptr inbounds %Heap, ptr %heap, i32 0, i32 2, i64 %index
  br label %fill
slow:
  %other = call ptr @plybreed.take_other(i64 %size)
  %has_failed = icmp eq ptr %other, null
  br i1 %has_failed, label %lack, label %fill
lack:
  ret ptr null
fill:
  %block = phi ptr [%own, %quick], [%other, %slow]
  %bit = phi i64 [%own_bit, %quick], [0, %slow]
  store i64 1, ptr %block, !tbaa !10
  %inside = getelementptr %Block, ptr %block, i32 0, i32 7
  %items_at = getelementptr %Block, ptr %block, i32 0, i32 1
  store ptr %inside, ptr %items_at, !tbaa !11
  %release_at = getelementptr %Block, ptr %block, i32 0, i32 2
  store ptr %release, ptr %release_at, !tbaa !12
  %is_plain = icmp eq ptr %release, null
  %quick_bit = select i1 %is_plain, i64 %bit, i64 0
  call void @plybreed.set_quick_bit(ptr %block, i64 %quick_bit)
  ret ptr %block
}}

define ptr @NRT_MemInfo_new_varsize(i64 %size) alwaysinline {{
  %block = call ptr @NRT_MemInfo_new_varsize_dtor(i64 %size, ptr null)
  ret ptr %block
}}

define ptr @NRT_MemInfo_alloc(i64 %size) alwaysinline {{
  %block = call ptr @NRT_MemInfo_new_varsize(i64 %size)
  ret ptr %block
}}

; Numba's code never relies on more alignment than an item's own.
define ptr @NRT_MemInfo_alloc_aligned(i64 %size, i32 %alignment) alwaysinline {{
  %block = call ptr @NRT_MemInfo_new_varsize(i64 %size)
  ret ptr %block
}}

define ptr @NRT_MemInfo_data_fast(ptr %block) alwaysinline {{
  %items_at = getelementptr %Block, ptr %block, i32 0, i32 1
  %items = load ptr, ptr %items_at, !tbaa !11
  ret ptr %items
}}

; A set moves its items itself, and then frees the old.
define ptr @NRT_MemInfo_varsize_alloc(ptr %block, i64 %size) noinline {{
  %items = call ptr @PyMem_RawMalloc(i64 %size)
  %items_at = getelementptr %Block, ptr %block, i32 0, i32 1
  store ptr %items, ptr %items_at
  call void @plybreed.set_quick_bit(ptr %block, i64 0)
  ret ptr %items
}}

define void @NRT_MemInfo_varsize_free(ptr %block, ptr %old) alwaysinline {{
  %inside = getelementptr %Block, ptr %block, i32 0, i32 7
  %is_inside = icmp eq ptr %old, %inside
  br i1 %is_inside, label %done, label %free, !prof !0
free:
  call void @PyMem_RawFree(ptr %old)
  %items_at = getelementptr %Block, ptr %block, i32 0, i32 1
  %items = load ptr, ptr %items_at
  %is_gone = icmp eq ptr %items, %old
  %left = select i1 %is_gone, ptr null, ptr %items
  store ptr %left, ptr %items_at
  br label %done
done:
  ret void
}}

define ptr @NRT_MemInfo_varsize_realloc(ptr %block, i64 %size) noinline nounwind willreturn
    memory(argmem: readwrite, inaccessiblemem: readwrite) {{
  %items_at = getelementptr %Block, ptr %block, i32 0, i32 1
  %items = load ptr, ptr %items_at
  %inside = getelementptr %Block, ptr %block, i32 0, i32 7
  %room_at = getelementptr %Block, ptr %block, i32 0, i32 5
  %room = load i64, ptr %room_at
  %is_inside = icmp eq ptr %items, %inside
  %fits = icmp ule i64 %size, %room
  %stays = and i1 %is_inside, %fits
  br i1 %stays, label %stay, label %move, !prof !0
stay:
  ret ptr %items
move:
  %old = select i1 %is_inside, ptr null, ptr %items
  %moved = call ptr @PyMem_RawRealloc(ptr %old, i64 %size)
  %has_failed = icmp eq ptr %moved, null
  br i1 %has_failed, label %done, label %copy
copy:
  %bytes = select i1 %is_inside, i64 %room, i64 0
  call void @llvm.memcpy.p0.p0.i64(ptr %moved, ptr %inside, i64 %bytes, i1 false)
  store ptr %moved, ptr %items_at
  call void @plybreed.set_quick_bit(ptr %block, i64 0)
  br label %done
done:
  ret ptr %moved
}}

define void @NRT_incref(ptr %block) alwaysinline {{
  %is_lent = icmp eq ptr %block, null
  br i1 %is_lent, label %done, label %count
count:
  %old = load i64, ptr %block, !tbaa !10, !range !2
  %new = add i64 %old, 1
  store i64 %new, ptr %block, !tbaa !10
  br label %done
done:
  ret void
}}

define void @NRT_decref(ptr %block) alwaysinline {{
  %is_lent = icmp eq ptr %block, null
  br i1 %is_lent, label %done, label %count
count:
  %old = load i64, ptr %block, !tbaa !10, !range !2
  %new = sub i64 %old, 1
  store i64 %new, ptr %block, !tbaa !10
  %is_last = icmp eq i64 %new, 0
  br i1 %is_last, label %free, label %done
free:
  %quick_at = getelementptr %Block, ptr %block, i32 0, i32 6
  %bit = load i64, ptr %quick_at, !tbaa !14
  %is_quick = icmp ne i64 %bit, 0
  br i1 %is_quick, label %quick, label %slow, !prof !0
quick:
  %heap = call ptr @plybreed.heap()
  %before = load i64, ptr %heap, !tbaa !13
  %after = or i64 %before, %bit
  store i64 %after, ptr %heap, !tbaa !13
  br label %done
slow:
  call void @plybreed.give_back(ptr %block)
  br label %done
done:
  ret void
}}

!0 = !{{!"branch_weights", i32 1000, i32 1}}
!1 = distinct !{{!1, !{{!"llvm.loop.unroll.disable"}}}}
!2 = !{{i64 1, i64 {1 << 62}}}
!10 = {tag_text("references")}
!11 = {tag_text("address")}
!12 = {tag_text("release")}
!13 = {tag_text("free")}
!14 = {tag_text("bit")}
"""
ENTRY = """
declare i32 @"{callee}"({parameters})
declare void @plybreed.free_all()
define i32 @"{callee}.entry"({parameters}) {{
  call void @plybreed.free_all()
  %status = tail call i32 @"{callee}"({parameters})
  ret i32 %status
}}
"""


def can_serve(module: Any) -> bool:
    """Not if it wants more of Numba's runtime, or calls Python, which might call other rules."""
    calls_python = any(it.name == "numba_gil_ensure" for it in module.functions)
    return not calls_python and all(f"@{it}(" in RUNTIME for it in _wanted(module) - UNCHANGED)


def add_heap(module: Any, function: str) -> str:
    """Returns the function through which kernels are to call that one."""
    texts, allocates = [RUNTIME], bool(_wanted(module) & ALLOCATING)
    if allocates:
        arguments = enumerate(module.get_function(function).arguments)
        parameters = ", ".join(f"{it.type} %a{index}" for index, it in arguments)
        texts.append(ENTRY.format(callee=function, parameters=parameters))
    for part in map(binding.parse_assembly, texts):
        part.data_layout, part.triple = module.data_layout, module.triple
        module.link_in(part)
    # The loader offers even internal functions to later kernels, which may want Numba's own.
    for defined in [it for it in module.functions if not it.is_declaration]:
        if defined.name.startswith("NRT_"):
            defined.name = f"plybreed.{defined.name}"
    return f"{function}.entry" if allocates else function


def _wanted(module: Any) -> set[str]:
    return {it.name for it in module.functions if it.is_declaration and it.name.startswith("NRT_")}
