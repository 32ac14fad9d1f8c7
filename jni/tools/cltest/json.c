#include "tools/cltest/json.h"

#include <inttypes.h>
#include <stdio.h>

static void begin_member(Json *json, const char *key)
{
    if (json->depth > 0)
        printf("%s\n%*s", json->has_member ? "," : "", 2 * json->depth, "");
    if (key)
        printf("\"%s\": ", key);
    json->has_member = true;
}

void json_open(Json *json, const char *key, char bracket)
{
    begin_member(json, key);
    printf("%c", bracket);
    *json = (Json){.depth = json->depth + 1};
}

void json_close(Json *json, char bracket)
{
    json->depth--;
    if (json->has_member)
        printf("\n%*s", 2 * json->depth, "");
    printf("%c%s", bracket, json->depth == 0 ? "\n" : "");
    json->has_member = true;
}

/* Of the well-formed sequence of several bytes that starts here, or 0. */
static int sequence_length(const unsigned char *bytes)
{
    int length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    unsigned lowest = bytes[0] == 0xe0 ? 0xa0 : bytes[0] == 0xf0 ? 0x90 : 0x80;
    unsigned highest = bytes[0] == 0xed ? 0x9f : bytes[0] == 0xf4 ? 0x8f : 0xbf;
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4 || bytes[1] < lowest || bytes[1] > highest)
        return 0;
    for (int i = 2; i < length; i++)
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
    return length;
}

void json_string(Json *json, const char *key, const char *value)
{
    begin_member(json, key);
    if (!value) {
        printf("null");
        return;
    }
    printf("\"");
    for (const unsigned char *at = (const unsigned char *)value; *at;) {
        int length = *at < 0x80 ? 1 : sequence_length(at);
        if (length == 0)
            printf("\\ufffd");
        else if (*at < ' ')
            printf("\\u%04x", *at);
        else
            printf("%s%.*s", *at == '"' || *at == '\\' ? "\\" : "", length, (const char *)at);
        at += length > 0 ? length : 1;
    }
    printf("\"");
}

void json_integer(Json *json, const char *key, int64_t value)
{
    begin_member(json, key);
    printf("%" PRId64, value);
}

void json_real(Json *json, const char *key, double value)
{
    begin_member(json, key);
    printf("%.3f", value);
}

void json_boolean(Json *json, const char *key, bool value)
{
    begin_member(json, key);
    printf("%s", value ? "true" : "false");
}
