/* A temporary file tree that stands for a machine, and cltest run on it. Strings last until the tear-down. */
#ifndef MERAPI_TESTS_TREE_H
#define MERAPI_TESTS_TREE_H

#include "support/runtime_fixture.h"

/* Also clears the variables that affect OpenCL. */
int tree_set_up(void **state);
int tree_tear_down(void **state);

const char *say(const char *format, ...) PRINTF_LIKE(1);
const char *in_tree(const char *name);

/* Each makes the folders above it, and returns the full path. */
const char *tree_write(const char *name, const char *contents);
const char *tree_write_bytes(const char *name, const char *bytes, size_t length);
const char *tree_copy(const char *name, const char *original);
const char *tree_link(const char *name, const char *target);

/* A copy of the faulty driver that loads with these orders. */
const char *tree_faulty_driver(const char *name, const char *orders);

/* Runs a script with $CLTEST set, and with the tree as $HOME. Returns its exit status. */
int shell(const char *script);
int cltest(const char *options);

/* Of the last run, on both streams. */
const char *printed(void);
int times_printed(const char *words);
void expect_printed(const char *words);
void expect_times(const char *words, int times);

#endif
