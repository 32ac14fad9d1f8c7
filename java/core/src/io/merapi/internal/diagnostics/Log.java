package io.merapi.internal.diagnostics;

import java.lang.System.Logger.Level;

/** Merapi's loggers. They are looked up only when there is something to say, since that starts the logging system. */
public final class Log {
    private Log() {
    }

    public static void warn(String message) {
        log("io.merapi", Level.WARNING, message);
    }

    static void calls(String lines) {
        log("io.merapi.calls", Level.INFO, lines);
    }

    /** java.util.logging removes its handlers in a shutdown hook, which runs beside all others. */
    private static void log(String logger, Level level, String message) {
        if (!isExiting() || !usesJavaLogging()) {
            System.getLogger(logger).log(level, message);
        }
        if (isExiting() && usesJavaLogging()) {
            System.err.println(message);
        }
    }

    private static boolean isExiting() {
        try {
            Runtime.getRuntime().removeShutdownHook(Thread.currentThread()); // which is none
            return false;
        } catch (IllegalStateException exiting) {
            return true;
        } catch (SecurityException unknown) {
            return false;
        }
    }

    private static boolean usesJavaLogging() {
        return "java.logging".equals(System.LoggerFinder.getLoggerFinder().getClass().getModule().getName());
    }
}
