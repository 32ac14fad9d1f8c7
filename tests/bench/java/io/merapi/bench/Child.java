package io.merapi.bench;

import io.merapi.bench.worker.Worker;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** The benchmark's end of a {@link Worker}. One that crashes or misses its deadline becomes a {@link Failure}. */
final class Child implements AutoCloseable {
    private static final String ENDED = "ended";
    private static final int KEPT_LINES = 8;

    private final Process process;
    private final PrintWriter commands;
    private final int deadlineSeconds;
    private final BlockingQueue<String> answers = new LinkedBlockingQueue<>();
    private final Deque<String> printed = new ArrayDeque<>();

    /** Why a peer has no figure, and what it printed. */
    static final class Failure extends Exception {
        private static final long serialVersionUID = 1;

        final String output;

        Failure(String why, String output) {
            super(why);
            this.output = output;
        }
    }

    Child(ProcessBuilder builder, int deadlineSeconds) throws IOException {
        this.deadlineSeconds = deadlineSeconds;
        process = builder.redirectErrorStream(true).start();
        commands = new PrintWriter(process.outputWriter(), true);
        Thread reader = new Thread(this::read);
        reader.setDaemon(true);
        reader.start();
    }

    private void read() {
        try (BufferedReader lines = process.inputReader()) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (line.startsWith(Worker.DONE) || line.startsWith(Worker.FAILED)) {
                    answers.add(line);
                } else if (!line.isBlank()) {
                    remember(line);
                }
            }
        } catch (IOException e) {
            remember(e.toString());
        }
        answers.add(ENDED);
    }

    private synchronized void remember(String line) {
        if (printed.size() < KEPT_LINES) {
            printed.add(line);
        }
    }

    private synchronized String takePrinted() {
        String text = String.join("\n", printed);
        printed.clear();
        return text;
    }

    void send(String command) {
        takePrinted();
        commands.println(command);
    }

    /** Waits for the answer to the last command. After a failure the child is closed. */
    String answer() throws Failure, InterruptedException {
        String line = answers.poll(deadlineSeconds, TimeUnit.SECONDS);
        if (line != null && line.startsWith(Worker.DONE)) {
            return line.substring(Worker.DONE.length());
        }
        if (line == null) {
            process.destroyForcibly();
        }
        close();
        String why = line == null ? "no answer in " + deadlineSeconds + " s"
                : line.equals(ENDED) ? "its JVM crashed with status " + process.waitFor()
                : line.substring(Worker.FAILED.length());
        throw new Failure(why, takePrinted());
    }

    /** Waits for its end, so that it cannot disturb the next measurement. */
    @Override
    public void close() {
        commands.close();
        if (process.onExit().completeOnTimeout(null, 5, TimeUnit.SECONDS).join() == null) {
            process.destroyForcibly();
        }
    }
}
