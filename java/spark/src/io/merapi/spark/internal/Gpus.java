package io.merapi.spark.internal;

import io.merapi.Device;
import io.merapi.DeviceException;
import io.merapi.internal.OpenClDevice;
import io.merapi.internal.opencl.ClDevice;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The GPUs that Spark's addresses count. An address is a position among those that the process sees, as it is for
 * Spark's own TorchDistributor. The driver has by then hidden and reordered them as CUDA_VISIBLE_DEVICES says.
 */
public final class Gpus {
    /** Spark's name for the resource. */
    public static final String RESOURCE = "gpu";
    private static final String VISIBLE = "CUDA_VISIBLE_DEVICES";

    private final List<Device> gpus;
    private final List<String> visible;

    /**
     * Counts only GPUs of the preferred one's kind: an integrated GPU beside them, or a second driver for the same
     * cards, would shift the positions. An unusable one keeps its place for that reason.
     *
     * @param visible the value of CUDA_VISIBLE_DEVICES, or null
     */
    Gpus(List<Device> all, Optional<Device> preferred, String visible) {
        gpus = preferred.map(best -> all.stream().filter(device -> isSameKind(device, best)).toList())
                .orElse(List.of());
        this.visible = visible == null ? List.of() : Arrays.stream(visible.split(",")).map(String::strip).toList();
    }

    public static Gpus ofThisProcess() {
        return new Gpus(Device.all(), Device.firstGPU(), System.getenv(VISIBLE));
    }

    /** Prints what Spark expects of a discovery script. */
    public static void main(String[] arguments) {
        System.out.println(ofThisProcess().toJson());
    }

    /**
     * Returns the GPU at an address, or nothing if there is no usable GPU at all.
     *
     * @throws DeviceException if it names none of them: any other would be some other task's
     */
    public Optional<Device> at(String address) {
        if (gpus.isEmpty()) {
            return Optional.empty();
        }
        String wanted = address.strip();
        int position = isPosition(wanted) ? Integer.parseInt(wanted) : entryPosition(wanted);
        if (position < 0) {
            throw new DeviceException("Spark gave this task the GPU \"" + address + "\", but the executor has "
                    + this + ". Let the script merapi-gpus discover the addresses, in the executors' environment");
        }
        return Optional.of(gpus.get(position));
    }

    String toJson() {
        return IntStream.range(0, gpus.size()).filter(position -> gpus.get(position).unusableReason().isEmpty())
                .mapToObj(position -> "\"" + position + "\"")
                .collect(Collectors.joining(", ", "{\"name\": \"" + RESOURCE + "\", \"addresses\": [", "]}"));
    }

    @Override
    public String toString() {
        return IntStream.range(0, gpus.size()).mapToObj(position -> position + " = " + gpus.get(position).name())
                .collect(Collectors.joining(", "))
                + (visible.isEmpty() ? "" : " under " + VISIBLE + "=" + String.join(",", visible));
    }

    private boolean isPosition(String address) {
        return address.matches("[0-9]{1,9}") && Integer.parseInt(address) < gpus.size();
    }

    /**
     * Finds a UUID or a host-wide index in the variable, or returns -1. Under "1,2" the address "1" has been taken for
     * a position, so that "2" would put a second task on the same GPU.
     */
    private int entryPosition(String address) {
        boolean ambiguous = IntStream.range(0, visible.size())
                .anyMatch(place -> isPosition(visible.get(place)) && Integer.parseInt(visible.get(place)) != place);
        return ambiguous || visible.size() != gpus.size() ? -1 : visible.indexOf(address);
    }

    private static boolean isSameKind(Device device, Device preferred) {
        return device instanceof OpenClDevice one && preferred instanceof OpenClDevice other
                && kind(one.facts()).equals(kind(other.facts()));
    }

    private static List<Object> kind(ClDevice device) {
        return List.of(device.type(), device.vendor(), device.platform().vendor(), device.sharesHostMemory());
    }
}
