/** Runs ordinary Java on a GPU. Start with {@link io.merapi.Kernel}. */
@SuppressWarnings("module") // The adapters are compiled later.
module io.merapi {
    // Where they are present, they tell the runtime which collector runs and when it has moved arrays.
    requires static java.management;
    requires static jdk.management;
    // Flight Recorder gets events where it is present.
    requires static jdk.jfr;

    exports io.merapi;
    exports io.merapi.internal to aparapi, aparapi.amd, io.merapi.spark;
    exports io.merapi.internal.diagnostics to io.merapi.spark;
    exports io.merapi.internal.opencl to aparapi, aparapi.amd, io.merapi.spark;
    exports io.merapi.internal.pool to aparapi, aparapi.amd;
}
