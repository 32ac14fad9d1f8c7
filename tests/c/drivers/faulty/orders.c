/* Reads the orders that faulty_driver.h describes. */
#define _GNU_SOURCE
#include "internal.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_WORDS = 8,
    MAX_FILE_BYTES = 4096
};

/* In the order of their enums. */
static const char *const platform_words[] = {"gpu", "cpu", "empty", NULL};
static const char *const spoiling_words[] = {"sound",        "empty",  "huge", "endless",
                                             "unterminated", "binary", NULL};
static const char *const action_words[] = {"fail",   "fail-late", "lose",  "hang", "stall",
                                           "linger", "vanish",    "crash", "exit", NULL};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static Offer offer = {.platform_count = 1};

Offer current_offer(void)
{
    pthread_mutex_lock(&mutex);
    Offer copy = offer;
    pthread_mutex_unlock(&mutex);
    return copy;
}

static bool is(const char *word, const char *expected)
{
    return word && strcmp(word, expected) == 0;
}

static int index_of(const char *word, const char *const *choices)
{
    for (int i = 0; choices[i]; i++)
        if (is(word, choices[i]))
            return i;
    return -1;
}

static bool read_number(const char *word, const char *suffix, int64_t *number)
{
    char *end = NULL;
    *number = word ? strtoll(word, &end, 0) : 0;
    return word && end != word && strcmp(end, suffix) == 0;
}

/* Each list of words ends in NULL. */
static bool obey_fault(Action action, char **words)
{
    Fault fault = {.action = action, .platform = NO_PLATFORM};
    if (!find_function(*words++, &fault.function))
        return false;
    fault.repeats = read_number(*words, "+", &fault.calls_left);
    if ((!fault.repeats && !read_number(*words, "", &fault.calls_left)) || fault.calls_left < 1)
        return false;
    words++;
    int64_t number = 0;
    if (action <= ACTION_LOSE) {
        if (!read_number(*words++, "", &number) || number == 0)
            return false;
        fault.code = (cl_int)number;
    }
    if (is(*words, "on") && read_number(words[1], "", &number)) {
        fault.platform = (int)number;
        words += 2;
    }
    return !*words && add_fault(fault);
}

static bool obey_platforms(char **words)
{
    offer.platform_count = 0;
    if (is(words[0], "none"))
        return !words[1];
    for (; *words; words++) {
        int kind = index_of(*words, platform_words);
        if (kind < 0 || offer.platform_count == MAX_FAULTY_PLATFORMS)
            return false;
        offer.platforms[offer.platform_count++] = (PlatformKind)kind;
    }
    return offer.platform_count > 0;
}

static bool obey_setting(const char *name, const char *value)
{
    int spoiling = index_of(value, spoiling_words);
    int64_t number = 0;
    bool is_number = read_number(value, "", &number) && number > 0;
    if (is(name, "names") && spoiling >= 0)
        offer.names = (Spoiling)spoiling;
    else if (is(name, "strings") && spoiling >= 0)
        offer.names = offer.other_strings = (Spoiling)spoiling;
    else if (is(name, "vendor") && is_number)
        offer.vendor = (cl_uint)number;
    else if (is(name, "memory") && is_number)
        offer.memory_bytes = (cl_ulong)number;
    else if (is(name, "group") && is_number)
        offer.group_items = (size_t)number;
    else
        return false;
    return true;
}

static bool obey_word(const char *word)
{
    if (is(word, "no-doubles")) {
        offer.no_doubles = true;
        return true;
    }
    if (is(word, "remote")) {
        offer.remote = true;
        return true;
    }
    if (is(word, "reset")) {
        offer = (Offer){.platform_count = 1};
        zero_counts();
        zero_misuses();
    } else if (!is(word, "resume")) {
        return false;
    }
    drop_faults();
    return true;
}

static bool obey(char *order)
{
    char *words[MAX_WORDS + 1] = {0};
    char *rest = NULL;
    size_t count = 0;
    for (char *word = strtok_r(order, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        if (count == MAX_WORDS)
            return false;
        words[count++] = word;
    }
    int action = index_of(words[0], action_words);
    if (action >= 0)
        return obey_fault((Action)action, words + 1);
    if (is(words[0], "platforms"))
        return obey_platforms(words + 1);
    return count == 0 || (count == 1 && obey_word(words[0])) ||
           (count == 2 && obey_setting(words[0], words[1]));
}

EXPORTED bool faulty_driver_tell(const char *orders)
{
    char *copy = strdup(orders);
    if (!copy)
        abort();
    bool understood = true;
    char *rest = NULL;
    pthread_mutex_lock(&mutex);
    for (char *order = strtok_r(copy, ";\n", &rest); order && understood;
         order = strtok_r(NULL, ";\n", &rest))
        understood = obey(order);
    pthread_mutex_unlock(&mutex);
    free(copy);
    return understood;
}

void read_orders_file(void)
{
    Dl_info library;
    char *path = NULL;
    if (!dladdr(&offer, &library) || asprintf(&path, "%s.orders", library.dli_fname) < 0)
        abort();
    FILE *file = fopen(path, "re");
    if (file) {
        char orders[MAX_FILE_BYTES] = {0};
        size_t length = fread(orders, 1, sizeof orders, file);
        if (fclose(file) != 0 || length == sizeof orders || !faulty_driver_tell(orders)) {
            (void)fprintf(stderr, "the faulty driver does not understand %s\n", path);
            abort();
        }
    }
    free(path);
}
