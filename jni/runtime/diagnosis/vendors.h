/* Who makes OpenCL drivers, and what their packages are called. */
#ifndef MERAPI_RUNTIME_DIAGNOSIS_VENDORS_H
#define MERAPI_RUNTIME_DIAGNOSIS_VENDORS_H

#include <stdint.h>

/* Ubuntu comes before Debian, which it also claims to be. */
typedef enum Distribution {
    DISTRIBUTION_UBUNTU,
    DISTRIBUTION_DEBIAN,
    DISTRIBUTION_FEDORA,
    DISTRIBUTION_ARCH,
    DISTRIBUTION_OTHER
} Distribution;

typedef enum VendorIndex {
    VENDOR_NVIDIA,
    VENDOR_AMD,
    VENDOR_INTEL,
    VENDOR_MESA,
    VENDOR_POCL,
    VENDOR_COUNT
} VendorIndex;

typedef struct Vendor {
    const char *name;
    uint32_t pci_id;              /* 0 for one that makes no GPUs */
    const char *library_words[2]; /* one is in the file name of each of its drivers */
    const char *icd_file;
    const char *packages[DISTRIBUTION_OTHER]; /* of its OpenCL driver; NULL where the name varies */
    const char *conda_package;                /* NULL if conda-forge has none */
    const char *kernel_module;
    const char *container_options; /* that hand its GPUs to a container */
} Vendor;

extern const Vendor vendors[VENDOR_COUNT];

/* Each is NULL if there is none. */
const Vendor *vendor_with_id(uint32_t pci_id);
const Vendor *vendor_of_library(const char *file_name);

#endif
