/* What a kernel's launches on a team have taken, and which members are therefore worth their thread. */
#ifndef MERAPI_RUNTIME_TEAM_LEDGER_H
#define MERAPI_RUNTIME_TEAM_LEDGER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MAX_MEMBERS = 32
};

typedef uint32_t MemberSet; /* a bit for each */

enum {
    ONLY_THE_LEAD = 1
};

static inline bool members_include(MemberSet set, size_t member)
{
    return set >> member & 1;
}

/* The last two launches, newest first; 0 for none. The faster counts, since a driver compiles at times. */
typedef struct Timing {
    double ns_per_item[2];
} Timing;

/* Of launches on one team with about the same number of items. */
typedef struct Account {
    uint64_t key;
    Timing alone;
    Timing together;
    double spent_ns; /* in all */
    double spent_since_trial_ns;
    uint32_t doubts;            /* grows with each trial that changed nothing */
    MemberSet warm;             /* those that have run a part */
    double speeds[MAX_MEMBERS]; /* items a nanosecond, transfers included; 0 if unknown */
    const char *contested;      /* the array that kept the last launch that was examined whole, or NULL */
} Account;

/* Starts zeroed. Thread-safe. */
typedef struct Ledger {
    Account *accounts;
    size_t opened;
} Ledger;

typedef struct Prospect {
    MemberSet able;  /* with the lead */
    MemberSet peers; /* of the lead's kind, and so expected to be about as fast; with the lead */
    double items;
    double bytes; /* that the launch touches */
    double probe; /* what the smallest part may take a member that is no peer, if the lead takes 1 for all */
} Prospect;

typedef struct Lineup {
    MemberSet members;
    const char *reason; /* if that is only the lead */
    bool is_trial;      /* of the way that has seemed slower, or has not been measured */
} Lineup;

/* A copy, or a new account. key is not 0. */
Account ledger_read(const Ledger *ledger, uint64_t key);

/* Without the memory for it, later launches know no more than this one did. */
void ledger_write(Ledger *ledger, const Account *account);

void ledger_free(Ledger *ledger);

/* Whether the lead is known to end so soon that no other member could help. */
bool account_is_brief(const Account *account, double items);

Lineup account_choose(const Account *account, const Prospect *prospect);

/* For a launch that ran to its end. The speeds of a split one are up to date. */
void account_settle(Account *account, Lineup lineup, double items, double ns);

#endif
