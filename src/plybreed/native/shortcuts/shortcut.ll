; The body of every shortcut. It has no memory of its own between calls, so it may be re-entered.
; A name after a dollar is a function of Python's C API, an object, or the offset of a field.
; %takes and %gives are as in the enumerations Takes and Gives.

define internal ptr @shortcut(ptr %self, ptr %arguments, i64 %count, ptr %keywords,
    i64 %index, i64 %takes, i64 %gives, ptr %plain) noinline {
  %data = alloca ptr
  %size = alloca i64
  %result = alloca i64
  %exception = alloca ptr
  %stack = alloca [400 x i64] ; well within a page, beyond which Windows would want a probe
  %kernels.slot = getelementptr i8, ptr %self, i64 $KERNELS
  %kernels = load ptr, ptr %kernels.slot
  %packed.slot = getelementptr i8, ptr %self, i64 $PACKED
  %packed = load ptr, ptr %packed.slot
  %has_argument = icmp ne i64 %takes, 0
  %wanted = zext i1 %has_argument to i64
  %miscounted = icmp ne i64 %count, %wanted
  %has_keywords = icmp ne ptr %keywords, null
  %lacks_kernels = icmp eq ptr %kernels, null
  %lacks_words = icmp eq ptr %packed, null
  %uncompiled = icmp eq ptr %kernels, $None
  %odd_call = or i1 %miscounted, %has_keywords
  %unfinished = or i1 %lacks_kernels, %lacks_words
  %odd_object = or i1 %unfinished, %uncompiled
  %odd = or i1 %odd_call, %odd_object
  br i1 %odd, label %ask_python, label %read_object

read_object:
  %unread = call i32 $PyBytes_AsStringAndSize(ptr %packed, ptr %data, ptr %size)
  %is_read = icmp eq i32 %unread, 0
  br i1 %is_read, label %any_argument, label %raise
any_argument:
  br i1 %has_argument, label %read_argument, label %allocate
read_argument:
  %object = load ptr, ptr %arguments
  %address = ptrtoint ptr %object to i64
  %is_object = icmp eq i64 %takes, 2
  br i1 %is_object, label %allocate, label %check_type
check_type:
  %object.type.slot = getelementptr i8, ptr %object, i64 $TYPE
  %object.type = load ptr, ptr %object.type.slot
  %is_int = icmp eq ptr %object.type, $int
  br i1 %is_int, label %read_number, label %ask_python
read_number:
  %number = call i64 $PyLong_AsLongLongAndOverflow(ptr %object, ptr %result)
  %overflow = load i32, ptr %result
  %fits = icmp eq i32 %overflow, 0
  br i1 %fits, label %allocate, label %ask_python

allocate:
  %argument = phi i64 [0, %any_argument], [%address, %read_argument], [%number, %read_number]
  %table.object = call ptr $PyTuple_GetItem(ptr %kernels, i64 0)
  %table = call ptr $PyBytes_AsString(ptr %table.object)
  %row.place = getelementptr {ptr, ptr, i64}, ptr %table, i64 %index
  %row = load {ptr, ptr, i64}, ptr %row.place
  %code = extractvalue {ptr, ptr, i64} %row, 0
  %record = extractvalue {ptr, ptr, i64} %row, 1
  %most = extractvalue {ptr, ptr, i64} %row, 2
  %is_small = icmp ule i64 %most, 400
  br i1 %is_small, label %prepare, label %use_heap
use_heap:
  %most.bytes = shl i64 %most, 3
  %block = call ptr $PyMem_Malloc(i64 %most.bytes)
  %lacks_memory = icmp eq ptr %block, null
  br i1 %lacks_memory, label %ask_python, label %prepare
prepare: ; A user's rules may be stuck, and then another thread must be free to hear a signal.
  %made = phi ptr [%stack, %allocate], [%block, %use_heap]
  %heap = phi ptr [null, %allocate], [%block, %use_heap]
  %is_list = icmp eq i64 %gives, 0
  %is_text = icmp eq i64 %gives, 3
  %keeps_lock = or i1 %is_list, %is_text
  br i1 %keeps_lock, label %run, label %unlock
unlock:
  %saved = call ptr $PyEval_SaveThread()
  br label %run
run:
  %thread = phi ptr [null, %prepare], [%saved, %unlock]
  %start = load ptr, ptr %data
  %bytes = load i64, ptr %size
  %length = lshr i64 %bytes, 3
  %status = call i32 %code(ptr %result, ptr %exception, ptr %record,
    ptr %start, i64 %length, i64 %argument, ptr %made, i64 %most)
  br i1 %keeps_lock, label %check_status, label %lock
lock:
  call void $PyEval_RestoreThread(ptr %thread)
  br label %check_status
check_status:
  %ran = icmp eq i32 %status, 0
  br i1 %ran, label %any_answer, label %failed
any_answer:
  %filled = load i64, ptr %result
  %has_answer = icmp sge i64 %filled, 0
  br i1 %has_answer, label %give, label %give_up
give:
  switch i64 %gives, label %new_words [i64 0, label %new_list i64 3, label %next_letter]

next_letter: ; Python takes four bytes for each.
  %place = phi i64 [0, %give], [%next_place, %narrow_letter]
  %is_narrow = icmp eq i64 %place, %filled
  br i1 %is_narrow, label %new_text, label %narrow_letter
narrow_letter:
  %wide.slot = getelementptr i64, ptr %made, i64 %place
  %narrow.slot = getelementptr i32, ptr %made, i64 %place
  %wide = load i64, ptr %wide.slot
  %narrow = trunc i64 %wide to i32
  store i32 %narrow, ptr %narrow.slot
  %next_place = add i64 %place, 1
  br label %next_letter
new_text:
  %text = call ptr $PyUnicode_FromKindAndData(i32 4, ptr %made, i64 %filled)
  br label %leave

new_list:
  %list = call ptr $PyList_New(i64 %filled)
  %lacks_list = icmp eq ptr %list, null
  br i1 %lacks_list, label %leave, label %open_list
open_list:
  %items.slot = getelementptr i8, ptr %list, i64 $ITEMS
  %items = load ptr, ptr %items.slot
  br label %next_item
next_item:
  %at = phi i64 [0, %open_list], [%following, %add_item]
  %is_full = icmp eq i64 %at, %filled
  br i1 %is_full, label %leave, label %add_item
add_item:
  %from = getelementptr ptr, ptr %made, i64 %at
  %to = getelementptr ptr, ptr %items, i64 %at
  %item = load ptr, ptr %from
  store ptr %item, ptr %to
  call void $Py_IncRef(ptr %item)
  %following = add i64 %at, 1
  br label %next_item

new_words:
  %filled.bytes = shl i64 %filled, 3
  %words = call ptr $PyBytes_FromStringAndSize(ptr %made, i64 %filled.bytes)
  %lacks_bytes = icmp eq ptr %words, null
  br i1 %lacks_bytes, label %leave, label %new_object
new_object:
  %type.slot = getelementptr i8, ptr %self, i64 $TYPE
  %type = load ptr, ptr %type.slot
  %new = call ptr $PyType_GenericAlloc(ptr %type, i64 0)
  %lacks_object = icmp eq ptr %new, null
  br i1 %lacks_object, label %drop_words, label %fill_object
fill_object:
  %is_child = icmp eq i64 %gives, 1
  %previous = select i1 %is_child, ptr %self, ptr $None
  %inherited.slot = getelementptr i8, ptr %self, i64 $INHERITED
  %inherited = load ptr, ptr %inherited.slot
  call void @keep(ptr %new, i64 $PACKED, ptr %words)
  call void @keep(ptr %new, i64 $KERNELS, ptr %kernels)
  call void @keep(ptr %new, i64 $PREVIOUS, ptr %previous)
  call void @keep(ptr %new, i64 $INHERITED, ptr %inherited)
  br label %drop_words
drop_words:
  call void $Py_DecRef(ptr %words)
  br label %leave

leave:
  %answer = phi ptr [null, %new_list], [%list, %next_item], [null, %new_words], [%new, %drop_words],
    [%text, %new_text]
  call void $PyMem_Free(ptr %heap)
  ret ptr %answer

failed: ; Python holds the error if a rule of its own raised it. Numba's is raised by a second run.
  %error = call ptr $PyErr_Occurred()
  %is_numbas = icmp eq ptr %error, null
  br i1 %is_numbas, label %give_up, label %leave_raising
leave_raising:
  call void $PyMem_Free(ptr %heap)
  br label %raise
raise:
  ret ptr null
give_up:
  call void $PyMem_Free(ptr %heap)
  br label %ask_python
ask_python:
  %method = call ptr $PyMethod_New(ptr %plain, ptr %self)
  %lacks_method = icmp eq ptr %method, null
  br i1 %lacks_method, label %raise, label %call_python
call_python:
  %said = call ptr $PyObject_Vectorcall(ptr %method, ptr %arguments, i64 %count, ptr %keywords)
  call void $Py_DecRef(ptr %method)
  ret ptr %said
}

; Store a new reference in an empty field.
define internal void @keep(ptr %base, i64 %offset, ptr %object) {
  %field = getelementptr i8, ptr %base, i64 %offset
  store ptr %object, ptr %field
  tail call void $Py_IncRef(ptr %object)
  ret void
}
