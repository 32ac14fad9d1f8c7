package io.merapi.internal.opencl;

/** An OpenCL platform, as its driver describes it. */
public record ClPlatform(String name, String vendor, String version) {
    /** Written out, since JDK 17 keeps the loader of a record whose generated one has run. */
    @Override
    public boolean equals(Object other) {
        return other instanceof ClPlatform that && name.equals(that.name) && vendor.equals(that.vendor)
                && version.equals(that.version);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }
}
