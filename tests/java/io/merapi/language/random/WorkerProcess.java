package io.merapi.language.random;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A {@link Worker} in a JVM of its own, so that builds run in parallel and a crash or a hang is only a finding. */
final class WorkerProcess implements AutoCloseable {
    private static final Duration START_LIMIT = Duration.ofMinutes(2);

    private final Process process;
    private final BufferedReader replies;
    private final Writer commands;
    private final String device;

    /** Starts a JVM, and waits until it has found its device. This one's merapi properties override the setting. */
    WorkerProcess(List<String> setting, List<String> arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1", "-Xmx1g", "--enable-native-access=ALL-UNNAMED", "-Dmerapi.fallback=never",
                "-Dmerapi.cache=off"));
        command.addAll(setting);
        System.getProperties().stringPropertyNames().stream().filter(name -> name.startsWith("merapi."))
                .forEach(name -> command.add("-D" + name + "=" + System.getProperty(name)));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Worker.class.getName()));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
        // Launches are tiny, and the other workers need the cores.
        builder.environment().putIfAbsent("POCL_MAX_PTHREAD_COUNT", "2");
        process = builder.start();
        replies = process.inputReader();
        commands = process.outputWriter();
        device = reply(START_LIMIT).orElseThrow(() -> new IOException("a worker did not start"));
    }

    String device() {
        return device;
    }

    /** The answer to {@code command}. Without one the worker crashed or hung, and is gone. */
    Optional<String> ask(String command, Duration limit) throws IOException {
        commands.write(command + "\n");
        commands.flush();
        return reply(limit);
    }

    private Optional<String> reply(Duration limit) throws IOException {
        CompletableFuture<Void> watchdog = CompletableFuture.runAsync(process.toHandle()::destroyForcibly,
                CompletableFuture.delayedExecutor(limit.toMillis(), TimeUnit.MILLISECONDS));
        try {
            for (String line = replies.readLine(); line != null; line = replies.readLine()) {
                if (line.startsWith(Worker.REPLY)) {
                    return Optional.of(line.substring(Worker.REPLY.length()));
                }
                System.err.println(line);
            }
            return Optional.empty();
        } finally {
            watchdog.cancel(false);
        }
    }

    /** Ends the worker's input, at which it exits. */
    @Override
    public void close() throws IOException {
        commands.close();
    }
}
