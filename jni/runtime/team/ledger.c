/* A team does what was faster last time. It tries the other way only when the launches since have taken many
 * times what the trial may lose, so a useless member costs a few per cent of the total at most. */
#include "runtime/team/ledger.h"

#include "base/os.h"

#include <math.h>
#include <stdlib.h>

enum {
    ACCOUNTS = 16,
    /* Starting a thread and cutting the range take a tenth of this. */
    BRIEF_NS = 2 * 1000 * 1000,
    /* What a member may need for its context and its build, while the others work. */
    JOINING_NS = 1500 * 1000 * 1000,
    SPENT_FOR_EACH_NS_RISKED = 25,
    /* Staging, and the copy that undoes a failed part, cost a split launch about this. */
    SPLIT_BYTES_PER_NS = 4,
    SLOW_SPLIT_BYTES_PER_NS = 1,
    ITEMS_SPLIT_UNMEASURED = 1 << 18,
    MOST_DOUBTS = 63
};

static const double LEAST_GAIN = 0.05;

static OsMutex mutex = OS_MUTEX_INIT;

static Account *find(const Ledger *ledger, uint64_t key)
{
    for (size_t i = 0; ledger->accounts && i < ACCOUNTS; i++)
        if (ledger->accounts[i].key == key)
            return &ledger->accounts[i];
    return NULL;
}

Account ledger_read(const Ledger *ledger, uint64_t key)
{
    os_lock(&mutex);
    const Account *found = find(ledger, key);
    Account account = found ? *found : (Account){.key = key};
    os_unlock(&mutex);
    return account;
}

void ledger_write(Ledger *ledger, const Account *account)
{
    os_lock(&mutex);
    if (!ledger->accounts)
        ledger->accounts = calloc(ACCOUNTS, sizeof(Account));
    Account *place = find(ledger, account->key);
    if (!place && ledger->accounts)
        place = &ledger->accounts[ledger->opened++ % ACCOUNTS];
    if (place)
        *place = *account;
    os_unlock(&mutex);
}

void ledger_free(Ledger *ledger)
{
    free(ledger->accounts);
    *ledger = (Ledger){0};
}

/* 0 if unknown. One launch is enough only if it was too long for a compilation to matter. */
static double expected_ns(Timing timing, double items)
{
    double newest = timing.ns_per_item[0] * items;
    double older = timing.ns_per_item[1] * items;
    return older > 0 ? fmin(newest, older) : newest > JOINING_NS ? newest : 0;
}

static bool splitting_is_usual(const Account *account, double items)
{
    double alone = expected_ns(account->alone, items);
    double together = expected_ns(account->together, items);
    return together > 0 && (alone == 0 || together < alone * (1 - LEAST_GAIN));
}

bool account_is_brief(const Account *account, double items)
{
    double alone = expected_ns(account->alone, items);
    return alone > 0 && alone < BRIEF_NS;
}

/* A stranger's first part hides behind the lead's work, as far as that goes. The launch waits for the rest.
 */
static MemberSet affordable(const Account *account, const Prospect *prospect, double usual_ns)
{
    MemberSet members = prospect->peers;
    for (size_t i = 1; i < MAX_MEMBERS; i++) {
        double first_part_ns =
            (members_include(account->warm, i) ? 0 : JOINING_NS) + prospect->probe * usual_ns;
        double risk = fmax(first_part_ns - usual_ns, 0) + prospect->bytes / SPLIT_BYTES_PER_NS;
        if (account->speeds[i] > 0 || account->spent_since_trial_ns >= risk * SPENT_FOR_EACH_NS_RISKED)
            members |= (MemberSet)1 << i;
    }
    return members & prospect->able;
}

/* A member that does little still takes processors and memory bandwidth from the others' copying. */
static MemberSet without_laggards(const Account *account, MemberSet members)
{
    double fastest = 0;
    for (size_t i = 0; i < MAX_MEMBERS; i++)
        fastest = members_include(members, i) ? fmax(fastest, account->speeds[i]) : fastest;
    for (size_t i = 1; i < MAX_MEMBERS; i++)
        if (account->speeds[i] > 0 && account->speeds[i] < fastest * LEAST_GAIN)
            members &= ~((MemberSet)1 << i);
    return members;
}

/* A split makes copies that the lead alone does without. */
static double loss_of_first_trial(const Prospect *prospect, bool splits, double usual_ns)
{
    if (!splits)
        return fmax(prospect->bytes / SPLIT_BYTES_PER_NS - usual_ns, 0);
    bool is_mostly_copying = usual_ns < prospect->bytes / SLOW_SPLIT_BYTES_PER_NS;
    return usual_ns < BRIEF_NS || is_mostly_copying ? 0 : usual_ns;
}

Lineup account_choose(const Account *account, const Prospect *prospect)
{
    static const char unmeasured[] = "the other members have not been measured with this kernel yet";
    static const char slower[] = "the other members did not make this kernel faster";
    if (account_is_brief(account, prospect->items))
        return (Lineup){ONLY_THE_LEAD, "the launch is too brief to gain from more devices", false};
    bool splits = splitting_is_usual(account, prospect->items);
    double usual_ns = expected_ns(splits ? account->together : account->alone, prospect->items);
    double other_ns = expected_ns(splits ? account->alone : account->together, prospect->items);
    if (usual_ns == 0) {
        bool is_large = prospect->items >= ITEMS_SPLIT_UNMEASURED;
        return (Lineup){is_large ? prospect->able & prospect->peers : ONLY_THE_LEAD, unmeasured, false};
    }
    MemberSet members = affordable(account, prospect, usual_ns);
    if (members == ONLY_THE_LEAD)
        return (Lineup){members, unmeasured, false};
    double loss = other_ns > 0 ? fabs(other_ns - usual_ns) : loss_of_first_trial(prospect, splits, usual_ns);
    double risk = loss * (1 + account->doubts) + usual_ns / 4 * account->doubts;
    if (account->spent_since_trial_ns >= risk * SPENT_FOR_EACH_NS_RISKED)
        return (Lineup){splits ? ONLY_THE_LEAD : members, "this launch measures the first member by itself",
                        true};
    return (Lineup){splits ? without_laggards(account, members) : ONLY_THE_LEAD, slower, false};
}

static void settle_trial(Account *account, bool was_split, double items)
{
    account->spent_since_trial_ns = 0;
    if (expected_ns(was_split ? account->together : account->alone, items) == 0)
        return;
    bool won = splitting_is_usual(account, items) == was_split;
    account->doubts = won ? 0 : (2 * account->doubts + 1) & MOST_DOUBTS;
    MemberSet laggards = ~without_laggards(account, account->warm);
    for (size_t i = 1; i < MAX_MEMBERS; i++)
        if (!was_split && members_include(laggards, i))
            account->speeds[i] = 0; /* they get another chance */
}

void account_settle(Account *account, Lineup lineup, double items, double ns)
{
    bool was_split = lineup.members != ONLY_THE_LEAD;
    Timing *timing = was_split ? &account->together : &account->alone;
    double before = expected_ns(*timing, items);
    *timing = (Timing){{ns / items, timing->ns_per_item[0]}};
    double after = expected_ns(*timing, items);
    /* The kernel's work has changed, so what the other way took says nothing any more. */
    if (!lineup.is_trial && before > 0 && (after > 2 * before || before > 2 * after))
        *(was_split ? &account->alone : &account->together) = (Timing){0};
    if (!was_split && after > 0) {
        account->speeds[0] = items / after;
        account->warm |= ONLY_THE_LEAD;
    }
    account->spent_ns += ns;
    account->spent_since_trial_ns += ns;
    if (lineup.is_trial)
        settle_trial(account, was_split, items);
}
