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

    private static void log(String logger, Level level, String message) {
        System.getLogger(logger).log(level, message);
        if (Courier.isExiting() && usesJavaLogging() && JavaLogging.hasShutDown()) {
            System.err.println(message);
        }
    }

    private static boolean usesJavaLogging() {
        return "java.logging".equals(System.LoggerFinder.getLoggerFinder().getClass().getModule().getName());
    }

    /** Its own shutdown hook, which runs beside ours, removes all handlers. */
    private static final class JavaLogging {
        static boolean hasShutDown() {
            return java.util.logging.Logger.getLogger("").getHandlers().length == 0;
        }
    }
}
