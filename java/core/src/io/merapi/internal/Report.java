package io.merapi.internal;

import io.merapi.Device;
import io.merapi.Execution;
import io.merapi.internal.opencl.Outcome;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The one kind of {@link Execution}. */
public record Report(Device device, Optional<String> fallbackReason, long totalNanos, Outcome.Ran costs)
        implements Execution {
    @Override
    public Map<Device, Double> shares() {
        return device instanceof DeviceGroup group ? group.sharesOf(costs.team()) : Map.of(device, 1.0);
    }

    @Override
    public Optional<String> unsplitReason() {
        return device instanceof DeviceGroup group ? group.unsplitReasonOf(costs.team()) : Optional.empty();
    }

    @Override
    public Duration totalTime() {
        return Duration.ofNanos(totalNanos);
    }

    @Override
    public Duration translateTime() {
        return Duration.ofNanos(costs.translateNanos());
    }

    @Override
    public Duration buildTime() {
        return Duration.ofNanos(costs.buildNanos());
    }

    @Override
    public Duration uploadTime() {
        return Duration.ofNanos(costs.uploadNanos());
    }

    @Override
    public Duration kernelTime() {
        return Duration.ofNanos(costs.kernelNanos());
    }

    @Override
    public Duration downloadTime() {
        return Duration.ofNanos(costs.downloadNanos());
    }

    @Override
    public long bytesUploaded() {
        return costs.bytesUploaded();
    }

    @Override
    public long bytesDownloaded() {
        return costs.bytesDownloaded();
    }

    @Override
    public String toString() {
        return String.format(Locale.ROOT, "%.3f ms on %s, %d bytes up, %d down%s%s", totalNanos / 1e6, device,
                bytesUploaded(), bytesDownloaded(), fallbackReason.map(why -> " (fallback: " + why + ")").orElse(""),
                unsplitReason().map(why -> " (" + why + ")").orElse(""));
    }
}
