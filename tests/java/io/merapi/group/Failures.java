package io.merapi.group;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.Device;
import io.merapi.Execution;
import io.merapi.drivers.FaultyDriver;
import java.util.List;
import java.util.Map;

/** A group of a faulty device and a sound one must run each item once, whatever the faulty one does. */
final class Failures {
    /** Large enough for results to arrive in several pieces. */
    private final Mix mix = new Mix(2_500_003);
    private final Device faulty;
    private final Device sound;
    private final Device eager;

    Failures(Device faulty, Device sound) {
        this.faulty = faulty;
        this.sound = sound;
        eager = Splits.eager(faulty, sound);
    }

    void basics() {
        assertEquals(2, mix.checkedOn(eager).shares().size());
        Execution early = under("lose clEnqueueNDRangeKernel 1 -5", eager);
        assertEquals(Map.of(sound, 1.0), early.shares());
        assertBlamed(early, "clEnqueueNDRangeKernel");
        if (faulty.type() == Device.Type.GPU) {
            assertBlamed(under("lose clWaitForEvents 8 -5", eager), "clWaitForEvents");
            Execution unsplit = under("lose clEnqueueNDRangeKernel 1 -5", Device.group(List.of(faulty, sound)));
            assertEquals(Map.of(sound, 1.0), unsplit.shares());
            assertBlamed(unsplit, "clEnqueueNDRangeKernel");
        }
        assertEquals(2, mix.checkedOn(eager).shares().size());
    }

    void sweep() {
        int takenOver = 0;
        for (int call = 1; ; call += 1 + call / 16) {
            FaultyDriver.tell("lose any " + call + " -5");
            takenOver += mix.checkedOn(eager).unsplitReason().isPresent() ? 1 : 0;
            boolean met = FaultyDriver.count("faults") > 0;
            FaultyDriver.tell("resume");
            if (!met) {
                break;
            }
        }
        assertTrue(takenOver > 10, takenOver + " failures");
        assertEquals(0, FaultyDriver.count("misuses"));
    }

    private Execution under(String fault, Device group) {
        FaultyDriver.tell(fault);
        try {
            return mix.checkedOn(group);
        } finally {
            FaultyDriver.tell("resume");
        }
    }

    private void assertBlamed(Execution done, String call) {
        String reason = done.unsplitReason().orElseThrow();
        assertTrue(reason.contains(faulty + " dropped out") && reason.contains(call), reason);
    }
}
