#define _GNU_SOURCE
#include "tools/cltest/explain.h"

#include "runtime/cl_error.h"
#include "tools/cltest/json.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

static const ClErrorWords success = {CL_SUCCESS, "CL_SUCCESS", "nothing went wrong"};

/* Logs show a code without its sign, or as 32 bits, and a name without its prefix. */
static bool matches(const ClErrorWords *words, const char *code)
{
    char *end = NULL;
    long long number = strtoll(code, &end, strncasecmp(code, "0x", 2) == 0 ? 16 : 10);
    if (end != code && *end == '\0')
        return number == words->code || number == -words->code || number == (cl_uint)words->code;
    return strcasecmp(code, words->name) == 0 ||
           (strncasecmp(words->name, "CL_", 3) == 0 && strcasecmp(code, words->name + 3) == 0);
}

bool explain(const char *code, bool as_json)
{
    Json json = {0};
    bool known = false;
    for (size_t i = 0; i <= cl_error_count; i++) {
        const ClErrorWords *words = i < cl_error_count ? &cl_error_words[i] : &success;
        if (!matches(words, code))
            continue;
        if (as_json) {
            if (!known)
                json_open(&json, NULL, '[');
            json_open(&json, NULL, '{');
            json_integer(&json, "code", words->code);
            json_string(&json, "name", words->name);
            json_string(&json, "meaning", words->usual_meaning);
            json_close(&json, '}');
        } else {
            printf("%s (%d) usually means that %s.\n", words->name, words->code, words->usual_meaning);
        }
        known = true;
    }
    if (as_json && known)
        json_close(&json, ']');
    return known;
}
