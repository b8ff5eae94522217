# A radix heap: keys never fall below the last one popped, and the newest of equal keys comes first.
# It has 33 buckets however far apart the keys are, so huge costs and long waits take no room.
from libc.stdint cimport int32_t, int64_t, uint32_t
from libc.stdlib cimport free

from wayout.kernels.common cimport bit_length, reserve

cdef struct Item:
    uint32_t key
    int32_t cell
    int32_t tick
    int32_t tag  # whatever else the search needs

cdef struct Bucket:
    Item* items
    int64_t size
    int64_t room

cdef struct Heap:
    Bucket buckets[33]  # by the highest bit in which a key differs from `last`
    uint32_t last
    int64_t size


cdef inline int _file(Heap* heap, Item item) except -1 nogil:
    cdef Bucket* bucket = &heap.buckets[bit_length(item.key ^ heap.last)]
    if bucket.size == bucket.room:
        reserve(<void**>&bucket.items, &bucket.room, bucket.size + 1, sizeof(Item))
    bucket.items[bucket.size] = item
    bucket.size += 1
    return 0


cdef inline int push(Heap* heap, int64_t key, int cell, int tick, int tag) except -1 nogil:
    cdef Item item
    item.key = max(<uint32_t>key, heap.last)
    item.cell, item.tick, item.tag = cell, tick, tag
    heap.size += 1
    return _file(heap, item)


cdef inline int pop(Heap* heap, Item* item) except -1 nogil:
    """The heap must not be empty."""
    cdef Bucket* bucket = heap.buckets
    cdef int64_t index
    cdef uint32_t least
    if bucket.size == 0:
        while bucket.size == 0:
            bucket += 1
        least = bucket.items[0].key
        for index in range(bucket.size):
            least = min(least, bucket.items[index].key)
        heap.last = least
        for index in range(bucket.size):
            _file(heap, bucket.items[index])
        bucket.size = 0
        bucket = heap.buckets
    bucket.size -= 1
    heap.size -= 1
    item[0] = bucket.items[bucket.size]
    return 0


cdef inline void release(Heap* heap) noexcept nogil:
    cdef int index
    for index in range(33):
        free(heap.buckets[index].items)
