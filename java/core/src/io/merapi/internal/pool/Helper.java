package io.merapi.internal.pool;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A worker that all launches share. There is one fewer than processors, since a launching thread works too. */
final class Helper extends Sleeper {
    /** Waking costs the waker a system call, so each one that joins a launch wakes the next few. */
    private static final int WAKES_PER_THREAD = 4;
    private static final Queue<Launch> OFFERS = new ConcurrentLinkedQueue<>();
    private static final Helper[] ALL = new Helper[Math.max(1, Threads.PROCESSORS - 1)];

    static {
        for (int i = 0; i < ALL.length; i++) {
            ALL[i] = new Helper(i + 1);
        }
    }

    private final int number;

    private Helper(int number) {
        super("merapi-worker-" + number);
        this.number = number;
    }

    /** Lets helpers join a launch, until it is withdrawn or has no items left. */
    static void offer(Launch launch) {
        OFFERS.add(launch);
        if (launch.hasItems()) {
            wakeSome(launch.vacancies());
        } else {
            withdraw(launch);
        }
    }

    static void withdraw(Launch launch) {
        OFFERS.remove(launch);
    }

    static void wakeSome(int wanted) {
        int left = Math.min(wanted, WAKES_PER_THREAD);
        for (int i = 0; i < ALL.length && left > 0; i++) {
            if (ALL[i].wake()) {
                left--;
            }
        }
    }

    @Override
    void work() {
        long idleSince = System.nanoTime();
        do {
            if (helpOne()) {
                idleSince = System.nanoTime();
            }
            Thread.onSpinWait();
        } while (System.nanoTime() - idleSince < Threads.SPIN_NANOS);
    }

    @Override
    boolean hasWork() {
        return wantingHelp() != null;
    }

    private boolean helpOne() {
        Launch launch = wantingHelp();
        if (launch != null) {
            Thread.interrupted(); // one kernel's interrupt is not meant for the next
            launch.help(number);
        }
        return launch != null;
    }

    private static Launch wantingHelp() {
        if (!OFFERS.isEmpty()) {
            for (Launch launch : OFFERS) {
                if (launch.vacancies() > 0 && launch.hasItems()) {
                    return launch;
                }
            }
        }
        return null;
    }
}
