/* Steers the faulty driver, whose orders and counts drivers/faulty/faulty_driver.h lists, in this process. */
#ifndef MERAPI_TESTS_FAULTY_H
#define MERAPI_TESTS_FAULTY_H

#include "base/error.h"

#include <stdint.h>

const char *faulty_driver_path(void);

/* Each fails the test if the driver does not understand it. */
void faulty_tell(const char *format, ...) PRINTF_LIKE(1);
int64_t faulty_count(const char *name);

const char *faulty_first_fault(void);

#endif
