#include "runtime/page_lock.h"

#include "runtime/device.h"

#include <stdlib.h>

enum {
    MAX_TRACKED_ARRAYS = 64,
    /* Locking costs as much as several staged transfers, so an array must first show that it comes back. */
    FIRST_PATIENCE = 2,
    MAX_PATIENCE = 1024,
    TRANSFERS_TO_BREAK_EVEN = 8,
    /* A small lock costs no less than one of this size. */
    CHEAPEST_LOCK_BYTES = 2 * 1024 * 1024
};

/* An array's history on one device, with or without a lock. */
struct PageLock {
    const Device *device; /* NULL: the entry is free */
    uint64_t identity;
    uint64_t last_seen;
    unsigned patience;         /* launches to wait before locking; doubles when a lock did not pay */
    unsigned launches_to_wait; /* of those, still to come */
    uint64_t bytes_moved;      /* with this lock */
    bool claimed;              /* then only the claimant changes parts */
    PageSpan span;             /* empty unless locked or being locked */
    uint8_t *array_start;
    uint64_t epoch;
    cl_mem *parts; /* NULL unless locked or being locked */
    size_t parts_made;
};

/* Threads take this mutex while they hold pins, so its holder must never call the host. */
static OsMutex mutex = OS_MUTEX_INIT;
static PageLock entries[MAX_TRACKED_ARRAYS];
static uint64_t sightings;

/* Parts meet at page boundaries. */
static PageSpan part_of(PageSpan span, size_t index)
{
    size_t head = (uintptr_t)span.start % os_page_size();
    Extent part = extent_overlap((Extent){index * LOCK_PART_BYTES, (index + 1) * LOCK_PART_BYTES},
                                 (Extent){head, head + span.bytes});
    return (PageSpan){span.start + (part.start - head), extent_bytes(part)};
}

static size_t part_index_at(PageSpan span, size_t offset)
{
    return ((uintptr_t)span.start % os_page_size() + offset) / LOCK_PART_BYTES;
}

static size_t part_count(PageSpan span)
{
    return part_index_at(span, span.bytes - 1) + 1;
}

static bool is_complete(const PageLock *entry)
{
    return entry->parts && entry->parts_made == part_count(entry->span);
}

/* A lock that its device cannot release yet must go on keeping others off its pages. */
static bool must_stay(const PageLock *entry)
{
    return entry->claimed || (entry->parts && quarantine_is_on(entry->device));
}

/* If that has to wait for a quarantine's end, the entry keeps its span. */
static void unlock_pages(PageLock *entry)
{
    const Device *device = entry->device;
    for (size_t i = 0; i < entry->parts_made; i++) {
        release_mapping(device, device->state->service_queue, entry->parts[i], part_of(entry->span, i).start);
        release_buffer(device, entry->parts[i]);
    }
    entry->parts_made = 0;
    if (entry->parts && quarantine_is_on(device))
        return;
    free(entry->parts);
    entry->parts = NULL;
    entry->span = (PageSpan){0};
}

static void drop(PageLock *entry)
{
    bool paid = entry->bytes_moved / TRANSFERS_TO_BREAK_EVEN >= entry->span.bytes + CHEAPEST_LOCK_BYTES;
    unlock_pages(entry);
    if (paid)
        entry->patience = FIRST_PATIENCE;
    else if (entry->patience < MAX_PATIENCE)
        entry->patience *= 2;
    entry->launches_to_wait = entry->patience;
    entry->bytes_moved = 0;
}

static PageLock *find(const Device *device, uint64_t identity)
{
    for (PageLock *entry = entries; entry < entries + MAX_TRACKED_ARRAYS; entry++)
        if (entry->device == device && entry->identity == identity)
            return entry;
    return NULL;
}

static PageLock *find_oldest_unclaimed(const Device *locked_on)
{
    PageLock *oldest = NULL;
    for (PageLock *entry = entries; entry < entries + MAX_TRACKED_ARRAYS; entry++) {
        bool eligible = !must_stay(entry) && (!locked_on || (entry->device == locked_on && entry->parts));
        if (eligible && (!oldest || entry->last_seen < oldest->last_seen))
            oldest = entry;
    }
    return oldest;
}

static PageLock *find_or_track(const Device *device, uint64_t identity)
{
    PageLock *entry = find(device, identity);
    if (entry)
        return entry;
    entry = find_oldest_unclaimed(NULL);
    if (entry)
        unlock_pages(entry);
    if (!entry || entry->parts)
        return NULL;
    *entry = (PageLock){.device = device,
                        .identity = identity,
                        .patience = FIRST_PATIENCE,
                        .launches_to_wait = FIRST_PATIENCE};
    return entry;
}

bool page_lock_pays(const Device *device, uint64_t identity)
{
    os_lock(&mutex);
    PageLock *entry = find_or_track(device, identity);
    bool pays = entry && entry->launches_to_wait == 0;
    if (entry) {
        entry->last_seen = ++sightings;
        entry->launches_to_wait -= !pays;
    }
    os_unlock(&mutex);
    return pays;
}

void page_lock_drop_stale(ArrayHost *host)
{
    os_lock(&mutex);
    for (PageLock *entry = entries; entry < entries + MAX_TRACKED_ARRAYS; entry++) {
        if (must_stay(entry) || !entry->parts)
            continue;
        uint64_t identity = entry->identity;
        uint64_t locked_in = entry->epoch;
        os_unlock(&mutex);
        bool stale = host->epoch(host, identity) != locked_in;
        os_lock(&mutex);
        if (stale && !must_stay(entry) && entry->parts && entry->identity == identity &&
            entry->epoch == locked_in)
            drop(entry);
    }
    os_unlock(&mutex);
}

static bool share_a_page(PageSpan a, PageSpan b)
{
    if (a.bytes == 0 || b.bytes == 0)
        return false;
    size_t page = os_page_size();
    uintptr_t a_start = (uintptr_t)a.start;
    uintptr_t b_start = (uintptr_t)b.start;
    return a_start / page <= (b_start + b.bytes - 1) / page &&
           b_start / page <= (a_start + a.bytes - 1) / page;
}

static PageSpan whole_pages_in(PageSpan array)
{
    size_t page = os_page_size();
    size_t head = (page - (uintptr_t)array.start % page) % page;
    return (PageSpan){array.start + head, (array.bytes - head) / page * page};
}

static bool is_free(PageSpan span)
{
    for (const PageLock *entry = entries; entry < entries + MAX_TRACKED_ARRAYS; entry++)
        if (share_a_page(entry->span, span))
            return false;
    return true;
}

/* The pages at an array's ends hold other objects too, and go to whichever is locked first. */
static PageSpan lockable_part_of(PageSpan array)
{
    PageSpan inner = whole_pages_in(array);
    uint8_t *end = array.start + array.bytes;
    uint8_t *start = is_free((PageSpan){array.start, 1}) ? array.start : inner.start;
    end = is_free((PageSpan){end - 1, 1}) ? end : inner.start + inner.bytes;
    return (PageSpan){start, (size_t)(end - start)};
}

/* Drops what overlaps span, and keeps the device's locks within a quarter of its memory, because a driver may
 * set aside as much on the device. */
static bool make_room(const Device *device, PageSpan span)
{
    uint64_t locked = span.bytes;
    for (PageLock *entry = entries; entry < entries + MAX_TRACKED_ARRAYS; entry++) {
        if (share_a_page(entry->span, span)) {
            if (!must_stay(entry))
                drop(entry);
            if (entry->parts)
                return false;
        }
        locked += entry->device == device ? entry->span.bytes : 0;
    }
    uint64_t budget = device->memory_bytes / 4;
    while (locked > budget) {
        PageLock *oldest = span.bytes <= budget ? find_oldest_unclaimed(device) : NULL;
        if (!oldest)
            return false;
        locked -= oldest->span.bytes;
        drop(oldest);
    }
    return true;
}

/* The buffer stays mapped for reading: the memory is then the host's, and the driver neither writes to it of
 * its own accord nor reads it when unmapping, by which time the pages may be gone. */
static bool lock_next_part(PageLock *entry)
{
    const Device *device = entry->device;
    PageSpan part = part_of(entry->span, entry->parts_made);
    Error ignored = {0}; /* staging needs no lock, and reports a device that really has failed */
    cl_mem mem = NULL;
    uint8_t *mapped = NULL;
    Status status = device_create_buffer(device, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, part.bytes,
                                         part.start, &mem, &ignored);
    if (status == STATUS_OK)
        status = device_map(device, CALL_LENT, (BufferPart){device->state->service_queue, mem, 0, part.bytes},
                            CL_MAP_READ, &mapped, &ignored);
    error_clear(&ignored);
    if (status == STATUS_OK)
        entry->parts[entry->parts_made++] = mem;
    else
        release_buffer(device, mem);
    return status == STATUS_OK;
}

static bool begin_lock(PageLock *entry, PageSpan array)
{
    if (!make_room(entry->device, whole_pages_in(array)))
        return false;
    PageSpan span = lockable_part_of(array);
    entry->parts = calloc(part_count(span), sizeof(cl_mem));
    if (entry->parts)
        entry->span = span;
    return entry->parts != NULL;
}

static bool reserve(PageLock *entry, uint64_t epoch, PageSpan array, bool grows)
{
    if (entry->claimed || (!grows && !is_complete(entry)))
        return false;
    if (entry->parts && (entry->epoch != epoch || entry->array_start != array.start)) {
        drop(entry);
        return false;
    }
    if (!entry->parts && !begin_lock(entry, array))
        return false;
    entry->claimed = true;
    entry->array_start = array.start;
    entry->epoch = epoch;
    entry->last_seen = ++sightings;
    return true;
}

bool page_lock_is_complete(const Device *device, uint64_t identity)
{
    os_lock(&mutex);
    const PageLock *entry = find(device, identity);
    bool complete = entry && !entry->claimed && is_complete(entry);
    os_unlock(&mutex);
    return complete;
}

PageLock *page_lock_claim(const Device *device, uint64_t identity, uint64_t epoch, PageSpan array, bool grows)
{
    os_lock(&mutex);
    PageLock *entry = find_or_track(device, identity);
    bool reserved = entry && reserve(entry, epoch, array, grows);
    os_unlock(&mutex);
    if (!reserved)
        return NULL;
    if (is_complete(entry) || lock_next_part(entry))
        return entry;
    page_lock_return(entry, true, 0);
    return NULL;
}

static Extent within_array(const PageLock *lock, PageSpan span)
{
    size_t start = (size_t)(span.start - lock->array_start);
    return (Extent){start, start + span.bytes};
}

Extent page_lock_extent(const PageLock *lock)
{
    return within_array(lock, lock->span);
}

Extent page_lock_part_at(const PageLock *lock, size_t offset)
{
    size_t index = part_index_at(lock->span, offset - page_lock_extent(lock).start);
    return within_array(lock, part_of(lock->span, index));
}

void page_lock_return(PageLock *lock, bool stale, size_t bytes_moved)
{
    os_lock(&mutex);
    lock->bytes_moved += bytes_moved;
    if (stale)
        drop(lock);
    lock->claimed = false;
    os_unlock(&mutex);
}

void page_lock_forget_device(const Device *device)
{
    os_lock(&mutex);
    for (PageLock *entry = entries; entry < entries + MAX_TRACKED_ARRAYS; entry++) {
        if (entry->device == device && !must_stay(entry)) {
            unlock_pages(entry);
            if (!entry->parts)
                *entry = (PageLock){0};
        }
    }
    os_unlock(&mutex);
}
