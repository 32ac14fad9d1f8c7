package io.merapi.internal;

import io.merapi.Range;
import java.util.Objects;
import java.util.Optional;

/** One launch: an entry over a range, for a number of passes, on resident or transient data. */
public record Job(Entry entry, Range range, Optional<Passes> passes, Optional<Residence> residence,
        boolean groupIsHint, Optional<Control> control) {
    /** Returns a job of one pass, whose arrays go to the device and come back. */
    public static Job of(Entry entry, Range range) {
        return new Job(Objects.requireNonNull(entry, "entry"), Objects.requireNonNull(range, "range"),
                Optional.empty(), Optional.empty(), false, Optional.empty());
    }

    /** Returns this job with those passes. */
    public Job withPasses(Passes newPasses) {
        return new Job(entry, range, Optional.of(newPasses), residence, groupIsHint, control);
    }

    /** Returns this job with arrays that stay on the device. */
    public Job withResidence(Residence newResidence) {
        return new Job(entry, range, passes, Optional.of(newResidence), groupIsHint, control);
    }

    /** Returns this job with a group size that a device replaces if the kernel never looks at its group. */
    public Job withGroupAsHint() {
        return new Job(entry, range, passes, residence, true, control);
    }

    /** Returns this job with a way to follow it and end it early. Without one it always runs to its end. */
    public Job withControl(Control newControl) {
        return new Job(entry, range, passes, residence, groupIsHint, Optional.of(newControl));
    }

    int passCount() {
        return passes.isPresent() ? passes.get().count() : 1;
    }

    boolean isEmpty() {
        return passCount() == 0 || Ranges.isEmpty(range);
    }
}
