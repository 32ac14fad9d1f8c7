package io.merapi.endurance;

import java.util.ArrayList;
import java.util.List;

/** Starts threads whose failures reach the handler of uncaught exceptions. */
final class Threads {
    interface Task {
        void run() throws Exception;
    }

    private Threads() {
    }

    static Thread daemon(Task task) {
        Thread thread = new Thread(unchecked(task));
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    /** Runs the task on that many threads of each kind, and waits for them. */
    static void together(int platform, int virtual, Task task)
            throws InterruptedException, ReflectiveOperationException {
        Verdict.require(virtual == 0 || Runtime.version().feature() >= 21,
                "virtual threads need JDK 21 or later; say virtual=0 to do without");
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < platform + virtual; i++) {
            threads.add(i < platform ? daemon(task)
                    : (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class)
                            .invoke(null, unchecked(task)));
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }

    private static Runnable unchecked(Task task) {
        return () -> {
            try {
                task.run();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        };
    }
}
