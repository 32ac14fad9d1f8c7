#include "runtime/diagnosis/vendors.h"

#include "base/error.h"

#include <string.h>

const Vendor vendors[VENDOR_COUNT] = {
    [VENDOR_NVIDIA] = {.name = "NVIDIA",
                       .pci_id = 0x10de,
                       .library_words = {"nvidia"},
                       .icd_file = "nvidia.icd",
                       .packages = {NULL, "nvidia-opencl-icd", "xorg-x11-drv-nvidia-cuda", "opencl-nvidia"},
                       .kernel_module = "nvidia",
                       .container_options = "--gpus all -e NVIDIA_DRIVER_CAPABILITIES=compute,utility"},
    [VENDOR_AMD] = {.name = "AMD",
                    .pci_id = 0x1002,
                    .library_words = {"amdocl"},
                    .icd_file = "amdocl64.icd",
                    .packages = {"mesa-opencl-icd", "mesa-opencl-icd", "rocm-opencl", "rocm-opencl-runtime"},
                    .kernel_module = "amdgpu",
                    .container_options = "--device /dev/kfd --device /dev/dri"},
    [VENDOR_INTEL] = {.name = "Intel",
                      .pci_id = 0x8086,
                      .library_words = {"igdrcl"},
                      .icd_file = "intel.icd",
                      .packages = {"intel-opencl-icd", "intel-opencl-icd", "intel-opencl",
                                   "intel-compute-runtime"},
                      .conda_package = "intel-compute-runtime",
                      .kernel_module = "i915",
                      .container_options = "--device /dev/dri"},
    [VENDOR_MESA] = {.name = "Mesa",
                     .library_words = {"Rusticl", "MesaOpenCL"},
                     .icd_file = "mesa.icd",
                     .packages = {"mesa-opencl-icd", "mesa-opencl-icd", "mesa-libOpenCL", "opencl-mesa"}},
    [VENDOR_POCL] = {.name = "PoCL",
                     .library_words = {"pocl"},
                     .icd_file = "pocl.icd",
                     .packages = {"pocl-opencl-icd", "pocl-opencl-icd", "pocl", "pocl"},
                     .conda_package = "pocl"},
};

const Vendor *vendor_with_id(uint32_t pci_id)
{
    for (size_t i = 0; i < VENDOR_COUNT; i++)
        if (pci_id != 0 && vendors[i].pci_id == pci_id)
            return &vendors[i];
    return NULL;
}

const Vendor *vendor_of_library(const char *file_name)
{
    for (size_t i = 0; i < VENDOR_COUNT; i++)
        for (size_t w = 0; w < COUNT_OF(vendors[i].library_words); w++)
            if (vendors[i].library_words[w] && strstr(file_name, vendors[i].library_words[w]))
                return &vendors[i];
    return NULL;
}
