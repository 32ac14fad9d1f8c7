#include "runtime/copy_crew.h"

#include "base/os.h"
#include "runtime/cold_copy.h"

#include <stdatomic.h>
#include <string.h>

enum {
    SHARE_BYTES = 64 * 1024,
    SMALLEST_JOB = 8 * SHARE_BYTES,
    MAX_JOB_PIECES = 1024,
    MAX_COPYING_THREADS = 10,
    /* A transfer's next piece comes sooner than a sleeping thread would wake. */
    LINGER_NS = 300 * 1000,
    /* Idle threads end, or each class loader that has loaded the library would leave its own behind. */
    IDLE_NS = 2 * 1000 * 1000 * 1000
};

/* A job is its pieces laid end to end, and a thread claims a share of that at a time. The job's fields hold
 * still while a share is unfinished, so a thread reads them after claiming one. */
static struct {
    atomic_flag hired;
    unsigned size; /* with the hirer; 0 before the first job */
    atomic_uint threads;
    const CopyPiece *pieces;
    size_t piece_count;
    size_t starts[MAX_JOB_PIECES + 1];
    atomic_size_t unclaimed;
    atomic_size_t unfinished;
    OsMutex mutex;
    OsCondition work_arrived;
    atomic_uint sleepers;
} crew = {.hired = ATOMIC_FLAG_INIT, .mutex = OS_MUTEX_INIT, .work_arrived = OS_CONDITION_INIT};

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t find_piece_at(size_t position)
{
    size_t low = 0;
    for (size_t high = crew.piece_count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        if (crew.starts[middle] <= position)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static void copy_part(const CopyPiece *piece, size_t offset, size_t bytes)
{
    if (bytes > 0 && piece->is_cold)
        cold_copy(piece->to + offset, piece->from + offset, bytes);
    else if (bytes > 0)
        memcpy(piece->to + offset, piece->from + offset, bytes);
}

static void copy_share(size_t position)
{
    size_t end = smaller(position + SHARE_BYTES, crew.starts[crew.piece_count]);
    for (size_t i = find_piece_at(position); position < end; i++) {
        size_t bytes = smaller(end, crew.starts[i + 1]) - position;
        copy_part(&crew.pieces[i], position - crew.starts[i], bytes);
        position += bytes;
    }
}

static bool copy_one_share(void)
{
    size_t count = atomic_load(&crew.unclaimed);
    while (count > 0 && !atomic_compare_exchange_weak(&crew.unclaimed, &count, count - 1))
        continue;
    if (count == 0)
        return false;
    copy_share((count - 1) * SHARE_BYTES);
    atomic_fetch_sub(&crew.unfinished, 1);
    return true;
}

/* Returns false if none has come. */
static bool await_work(void)
{
    uint64_t idle_since = os_nanoseconds();
    while (os_nanoseconds() - idle_since < LINGER_NS)
        if (atomic_load(&crew.unclaimed) > 0)
            return true;
    os_lock(&crew.mutex);
    atomic_fetch_add(&crew.sleepers, 1);
    if (atomic_load(&crew.unclaimed) == 0)
        os_wait_at_most(&crew.work_arrived, &crew.mutex, IDLE_NS);
    atomic_fetch_sub(&crew.sleepers, 1);
    os_unlock(&crew.mutex);
    return os_nanoseconds() - idle_since < IDLE_NS;
}

static void serve(void *unused)
{
    (void)unused;
    while (copy_one_share() || await_work())
        continue;
    atomic_fetch_sub(&crew.threads, 1);
}

/* A thread that does not start only makes copying slower. */
static void start_threads(void)
{
    if (crew.size == 0)
        crew.size = (unsigned)smaller(os_processor_count(), MAX_COPYING_THREADS);
    Error ignored = {0};
    for (unsigned count = 1 + atomic_load(&crew.threads); count < crew.size; count++) {
        atomic_fetch_add(&crew.threads, 1);
        if (os_start_thread(serve, NULL, &ignored) != STATUS_OK) {
            atomic_fetch_sub(&crew.threads, 1);
            break;
        }
    }
    error_clear(&ignored);
}

static void run_job(const CopyPiece *pieces, size_t count)
{
    crew.pieces = pieces;
    crew.piece_count = count;
    for (size_t i = 0; i < count; i++)
        crew.starts[i + 1] = crew.starts[i] + pieces[i].bytes;
    size_t shares = (crew.starts[count] + SHARE_BYTES - 1) / SHARE_BYTES;
    atomic_store(&crew.unfinished, shares);
    atomic_store(&crew.unclaimed, shares);
    if (atomic_load(&crew.sleepers) > 0) {
        os_lock(&crew.mutex);
        os_wake_all(&crew.work_arrived);
        os_unlock(&crew.mutex);
    }
    while (atomic_load(&crew.unfinished) > 0)
        if (!copy_one_share())
            os_yield();
}

void copy_crew_copy_all(const CopyPiece *pieces, size_t count)
{
    size_t bytes = 0;
    for (size_t i = 0; i < count && bytes < SMALLEST_JOB; i++)
        bytes += pieces[i].bytes;
    if (bytes < SMALLEST_JOB || atomic_flag_test_and_set(&crew.hired)) {
        for (size_t i = 0; i < count; i++)
            copy_part(&pieces[i], 0, pieces[i].bytes);
        return;
    }
    start_threads();
    for (size_t first = 0; first < count; first += MAX_JOB_PIECES)
        run_job(pieces + first, smaller(count - first, MAX_JOB_PIECES));
    atomic_flag_clear(&crew.hired);
}

void copy_crew_copy(CopyPiece piece)
{
    copy_crew_copy_all(&piece, 1);
}
