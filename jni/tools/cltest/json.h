/* Prints one JSON value, a member to a line. key is NULL for the value itself and in an array. */
#ifndef MERAPI_TOOLS_CLTEST_JSON_H
#define MERAPI_TOOLS_CLTEST_JSON_H

#include <stdbool.h>
#include <stdint.h>

/* Starts zeroed. */
typedef struct Json {
    int depth;
    bool has_member;
} Json;

void json_open(Json *json, const char *key, char bracket);
void json_close(Json *json, char bracket);

/* NULL becomes null, and a byte that is not UTF-8 becomes U+FFFD. */
void json_string(Json *json, const char *key, const char *value);

void json_integer(Json *json, const char *key, int64_t value);
void json_real(Json *json, const char *key, double value);
void json_boolean(Json *json, const char *key, bool value);

#endif
