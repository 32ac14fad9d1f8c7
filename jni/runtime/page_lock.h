/* Page locks on host arrays, for the whole process, because drivers know locked memory by its address.
 *
 * A lock holds the physical pages that were at an address when it was made. Once the collector has moved the
 * array or remapped its pages, the lock is stale, and a transfer at that address would silently use the old
 * pages. So a lock is used only at the same address and in the same epoch, no two locks share a page, and
 * no other transfer hands the driver an address in the host's heap. */
#ifndef MERAPI_RUNTIME_PAGE_LOCK_H
#define MERAPI_RUNTIME_PAGE_LOCK_H

#include "runtime/array_host.h"
#include "runtime/discovery.h"
#include "runtime/extent.h"

enum {
    LOCK_PART_BYTES = 64 * 1024 * 1024
};

typedef struct PageLock PageLock;

typedef struct PageSpan {
    uint8_t *start;
    size_t bytes;
} PageSpan;

/* Counts a launch with this array, and says whether it has come back often enough to be worth a lock. */
bool page_lock_pays(const Device *device, uint64_t identity);

/* Releases the locks of arrays that have died or moved. Nothing may be pinned. */
void page_lock_drop_stale(ArrayHost *host);

/* Whether the array's lock has all its parts. */
bool page_lock_is_complete(const Device *device, uint64_t identity);

/* A lock on the array, which is pinned and at least two pages long, for the caller alone. NULL if there is
 * none to be had: then stage. A lock is made in parts, so that no pin is long: with grows it gets one more,
 * and without it must be complete. */
PageLock *page_lock_claim(const Device *device, uint64_t identity, uint64_t epoch, PageSpan array,
                          bool grows);

/* The array's bytes that the lock covers: all but an end that lies in a page of a neighbour's lock. */
Extent page_lock_extent(const PageLock *lock);

/* The part that holds the array's byte at offset. One transfer must stay within one part. */
Extent page_lock_part_at(const PageLock *lock, size_t offset);

void page_lock_return(PageLock *lock, bool stale, size_t bytes_moved);

/* Releases the device's locks, except those claimed, and forgets their arrays. */
void page_lock_forget_device(const Device *device);

#endif
