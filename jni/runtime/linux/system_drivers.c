#include "runtime/system_drivers.h"

#include "base/os.h"
#include "runtime/discovery.h"

const char *const system_loaders[] = {LOADER_NAME, "libOpenCL.so", NULL};
const bool system_is_diagnosed = true;

/* Containers often have a driver without the .icd file that would tell the loader of it. */
static const char *const usual_drivers[] = {
    "libnvidia-opencl.so.1", "/usr/local/nvidia/lib64/libnvidia-opencl.so.1",
    "libamdocl64.so",        "/opt/rocm/lib/libamdocl64.so",
    "libigdrcl.so",          "/usr/lib/x86_64-linux-gnu/intel-opencl/libigdrcl.so",
    "libpocl.so.2",
};

void system_drivers_add(Lister *lister, const char *root)
{
    const char *hidden_by = lister->hidden_by;
    const char *replacement = os_variable("OPENCL_VENDOR_PATH");
    if (replacement) {
        lister_add_icd_folder(lister, words_printf(lister->words, "%s", replacement));
        lister->hidden_by = hidden_by ? hidden_by : "OPENCL_VENDOR_PATH";
    }
    lister_add_icd_folder(lister, words_printf(lister->words, "%s" VENDORS_FOLDER, root));
    lister->hidden_by = hidden_by;
    for (size_t i = 0; i < COUNT_OF(usual_drivers); i++)
        lister_add(lister, (DriverEntry){.source = SOURCE_USUAL, .library = usual_drivers[i]});
}
