package io.merapi.internal.diagnostics;

import io.merapi.Device;
import io.merapi.Range;
import io.merapi.internal.opencl.Outcome;

/**
 * A launch or preparation on one device that has ended.
 *
 * @param range null for a preparation
 */
record Attempt(String kernel, Device device, Range range, long start, long end, Outcome outcome) {
    boolean isLaunch() {
        return range != null;
    }

    Outcome.Ran costs() {
        return outcome instanceof Outcome.Ran ran ? ran : Outcome.Ran.NOTHING;
    }

    String ending() {
        if (outcome instanceof Outcome.Threw threw) {
            return "threw " + threw.thrown().getClass().getName();
        }
        if (outcome instanceof Outcome.Declined declined) {
            return "declined: " + declined.reason();
        }
        return outcome instanceof Outcome.Failed failed ? "failed: " + failed.reason() : "ran";
    }
}
