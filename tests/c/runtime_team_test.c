/* How a team shares launches out, on devices that are made up and a clock that is too. */
#include "runtime/team/ledger.h"
#include "runtime/team/portion.h"
#include "support/runtime_fixture.h"

#include <math.h>

enum {
    GRAINS = 100 * 1000,
    BOTH = 3
};

static const double MS = 1e6;
static const double ITEMS = 1e7;

typedef struct Race {
    double grains[2];
    double end_ns;
    unsigned parts;
} Race;

/* Whoever is free first asks next. A runner learns its speed from its first part. */
static Race race(Runner runners[2], const double speeds[2])
{
    Race ended = {0};
    double free_at[2] = {0};
    for (Field field = {runners, 2, GRAINS, GRAINS, 0}; field.left > 0; ended.parts++) {
        size_t next = free_at[1] < free_at[0];
        field.now_ns = (uint64_t)free_at[next];
        runners[next].speed = ended.grains[next] > 0 ? speeds[next] : runners[next].speed;
        int32_t grains = portion_for(&field, next);
        assert_in_range(grains, next == 0, field.left);
        field.left -= grains;
        runners[next].last_grains = grains;
        runners[next].last_ns = (uint64_t)(grains / speeds[next]);
        ended.grains[next] += grains;
        free_at[next] = grains > 0 ? free_at[next] + grains / speeds[next] : INFINITY;
        runners[next].free_at_ns = grains > 0 ? (uint64_t)free_at[next] : 0;
        ended.end_ns = grains > 0 ? fmax(ended.end_ns, free_at[next]) : ended.end_ns;
    }
    return ended;
}

static void shares_follow_the_speeds(void **state)
{
    (void)state;
    const double ratios[] = {1, 3, 0.25, 200, 20000};
    for (size_t i = 0; i < 2 * COUNT_OF(ratios); i++) {
        double ratio = ratios[i / 2];
        bool is_known = i % 2;
        const double speeds[2] = {GRAINS / (1000 * MS), GRAINS / (1000 * MS) / ratio};
        Runner runners[2] = {{true, true, is_known ? speeds[0] : 0, .filling = 8},
                             {true, ratio < 10, is_known ? speeds[1] : 0, .filling = 8}};
        Race ended = race(runners, speeds);
        assert_true(fabs(ended.grains[0] / GRAINS - ratio / (ratio + 1)) < 0.02);
        assert_true(ended.end_ns < 1.03 * GRAINS / (speeds[0] + speeds[1]));
        assert_in_range(ended.parts, 2, 30);
    }
}

static void the_last_runner_takes_all(void **state)
{
    (void)state;
    Runner runners[2] = {{.speed = 1}, {.is_present = true, .speed = 1e-12, .filling = 1}};
    assert_int_equal(portion_for(&(Field){runners, 2, GRAINS, 1, 0}, 1), 1);
}

typedef struct Machine {
    MemberSet peers;
    double alone_ns;
    double together_ns;
    double joining_ns; /* what the first split takes at least */
    double probe;
    double bytes;
} Machine;

typedef struct History {
    unsigned splits;
    double total_ns;
    double worst_ratio; /* of the total so far to that of the lead alone */
} History;

static History live(Account *account, Machine machine, unsigned launches)
{
    History history = {0};
    for (unsigned launch = 1; launch <= launches; launch++) {
        Lineup lineup =
            account_choose(account, &(Prospect){BOTH, machine.peers, ITEMS, machine.bytes, machine.probe});
        double ns = lineup.members == BOTH ? machine.together_ns : machine.alone_ns;
        if (lineup.members == BOTH && account->warm != BOTH) {
            ns = fmax(ns, machine.joining_ns);
            account->warm = BOTH;
        }
        account_settle(account, lineup, ITEMS, ns);
        history.splits += lineup.members == BOTH;
        history.total_ns += ns;
        history.worst_ratio = fmax(history.worst_ratio, history.total_ns / (launch * machine.alone_ns));
    }
    return history;
}

static void a_useless_stranger_never_costs_a_tenth(void **state)
{
    (void)state;
    const double times_ms[] = {3, 40, 700};
    for (size_t i = 0; i < COUNT_OF(times_ms); i++) {
        Machine machine = {ONLY_THE_LEAD, times_ms[i] * MS, 1.5 * times_ms[i] * MS, 1500 * MS, 0, 0};
        History history = live(&(Account){0}, machine, 20000);
        assert_true(history.worst_ratio < 1.1);
        assert_in_range(history.splits, 2, 100);
    }
    Machine crawls = {ONLY_THE_LEAD, 2000 * MS, 2000 * MS, 9500 * MS, 4, 0};
    History history = live(&(Account){0}, crawls, 1000);
    assert_true(history.splits > 0 && history.worst_ratio < 1.1);
    assert_int_equal(live(&(Account){0}, (Machine){ONLY_THE_LEAD, MS, MS / 2, 0, 0, 0}, 100000).splits, 0);
}

static void a_useful_member_is_found_and_kept(void **state)
{
    (void)state;
    assert_true(live(&(Account){0}, (Machine){BOTH, 100 * MS, 55 * MS, 0, 0, 0}, 20).splits == 20);
    assert_true(live(&(Account){0}, (Machine){BOTH, 100 * MS, 55 * MS, 0, 0, 0}, 1000).splits > 980);
    assert_true(live(&(Account){0}, (Machine){ONLY_THE_LEAD, 2000 * MS, 1200 * MS, 0, 0, 0}, 10).splits == 9);
}

static void peers_soon_stop_splitting_a_launch_that_is_mostly_copying(void **state)
{
    (void)state;
    assert_int_equal(live(&(Account){0}, (Machine){BOTH, 3 * MS, 20 * MS, 0, 0, 48e6}, 100).splits, 2);
    assert_true(live(&(Account){0}, (Machine){BOTH, 35 * MS, 20 * MS, 0, 0, 48e6}, 100).splits > 90);

    Account once_brief = {.alone = {{MS / ITEMS, MS / ITEMS}}};
    assert_int_equal(live(&once_brief, (Machine){BOTH, 3 * MS, 20 * MS, 0, 0, 48e6}, 50).splits, 0);
}

static void a_kernel_whose_work_changes_is_judged_anew(void **state)
{
    (void)state;
    Account account = {0};
    assert_in_range(live(&account, (Machine){BOTH, MS / 10, MS / 2, 0, 0, 0}, 1000).splits, 0, 2);
    assert_true(live(&account, (Machine){BOTH, 100 * MS, 55 * MS, 0, 0, 0}, 100).splits > 80);
}

static void a_laggard_is_left_out_of_a_split(void **state)
{
    (void)state;
    Account account = {.alone = {{10, 10}}, .together = {{5, 5}}, .warm = 7, .speeds = {0.1, 0.1, 0.001}};
    assert_int_equal(account_choose(&account, &(Prospect){7, BOTH, ITEMS, 0, 0}).members, BOTH);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shares_follow_the_speeds),
        cmocka_unit_test(the_last_runner_takes_all),
        cmocka_unit_test(a_useless_stranger_never_costs_a_tenth),
        cmocka_unit_test(a_useful_member_is_found_and_kept),
        cmocka_unit_test(peers_soon_stop_splitting_a_launch_that_is_mostly_copying),
        cmocka_unit_test(a_kernel_whose_work_changes_is_judged_anew),
        cmocka_unit_test(a_laggard_is_left_out_of_a_split),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
