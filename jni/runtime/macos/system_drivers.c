#include "runtime/system_drivers.h"

const char *const system_loaders[] = {"/System/Library/Frameworks/OpenCL.framework/OpenCL", NULL};
const bool system_is_diagnosed = false;

/* Apple's framework loads no other driver. One that is installed beside it is listed here. */
void system_drivers_add(Lister *lister, const char *root)
{
    lister_add_icd_folder(lister, words_printf(lister->words, "%s" VENDORS_FOLDER, root));
}
