package io.merapi.drivers;

import io.merapi.DeviceException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * One of the ways in which a scenario may end. Any other is an {@link AssertionError}.
 *
 * @param reasons for each fallback and exception
 */
record Ending(Kind kind, List<String> reasons) {
    enum Kind {
        /** With the right answer, from the device. */
        RAN,
        /** With the right answer. */
        FELL_BACK,
        /** With no work applied twice. */
        THREW
    }

    static Ending of(Scenario scenario) {
        Scenario.Trial trial = scenario.prepare();
        List<String> reasons = new ArrayList<>();
        try {
            trial.work().accept(done -> {
                done.fallbackReason().ifPresent(reasons::add);
                if (!done.device().isOpenCl() && done.fallbackReason().isEmpty()) {
                    throw new AssertionError("it ran in Java and does not say why");
                }
            });
        } catch (DeviceException | OutOfMemoryError e) {
            trial.requireSteps(0);
            reasons.add(e.getMessage());
            return new Ending(Kind.THREW, reasons);
        }
        trial.requireSteps(trial.steps());
        return new Ending(reasons.isEmpty() ? Kind.RAN : Kind.FELL_BACK, reasons);
    }

    static void requireRun(Scenario scenario) {
        Ending ending = of(scenario);
        if (ending.kind != Kind.RAN) {
            throw new AssertionError("an undisturbed launch ended so: " + ending);
        }
    }

    Ending requireReasons(String regex) {
        Pattern pattern = Pattern.compile(regex);
        if (!reasons.stream().allMatch(reason -> pattern.matcher(reason).find())) {
            throw new AssertionError(this + " does not match " + regex);
        }
        return this;
    }
}
