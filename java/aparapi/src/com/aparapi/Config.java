package com.aparapi;

import com.aparapi.internal.instruction.Instruction;
import com.aparapi.internal.jni.ConfigJNI;
import java.util.List;
import java.util.Locale;
import java.util.logging.Level;
import java.util.logging.Logger;

/** The {@code -Dcom.aparapi.*} properties, as they were when this class was loaded. */
@SuppressWarnings("checkstyle:ConstantName")
public class Config extends ConfigJNI {
    public static final String executionMode = System.getProperty(propPkgName + ".executionMode");
    public static final boolean enableExecutionModeReporting = flag("enableExecutionModeReporting");
    public static final boolean enableShowGeneratedOpenCL = flag("enableShowGeneratedOpenCL");
    public static final boolean dumpProfilesOnExit = flag("dumpProfilesOnExit");
    public static final boolean dumpProfileOnExecution = flag("dumpProfileOnExecution");
    public static final boolean dumpFlags = flag("dumpFlags");

    // These steered Aparapi's own translator. They can be read, and have no effect.
    public static final boolean useAgent = flag("useAgent");
    public static final boolean disableUnsafe = flag("disableUnsafe");
    public static final boolean enableAtomic32 = flag("enableAtomic32");
    public static final boolean enableAtomic64 = flag("enableAtomic64");
    public static final boolean enableByteWrites = flag("enableByteWrites");
    public static final boolean enableDoubles = flag("enableDoubles");
    public static final boolean verboseComparitor = flag("verboseComparitor");
    public static final boolean enableInstructionDecodeViewer = flag("enableInstructionDecodeViewer");
    public static final boolean enablePUTFIELD = flag("enable.PUTFIELD");
    public static final boolean enablePUTSTATIC = flag("enable.PUTSTATIC");
    public static final boolean enableINVOKEINTERFACE = flag("enable.INVOKEINTERFACE");
    public static final boolean enableMONITOR = flag("enable.MONITOR");
    public static final boolean enableNEW = flag("enable.NEW");
    public static final boolean enableATHROW = flag("enable.ATHROW");
    public static final boolean enableARRAYLENGTH = flag("enable.ARRAYLENGTH");
    public static final boolean enableSWITCH = flag("enable.SWITCH");
    public static final boolean enableARETURN = !flag("disable.ARETURN");
    public static final boolean enableARRAY = !flag("disable.ARRAY");
    public static final boolean enableMETHODARRAYPASSING = !flag("disable.METHODARRAYPASSING");
    public static final boolean enableGETSTATIC = true;
    public static boolean enableShowFakeLocalVariableTable = flag("enableShowFakeLocalVariableTable");
    public static String instructionListenerClassName = System.getProperty(propPkgName + ".instructionListenerClass");
    public static InstructionListener instructionListener;

    /** Held here because a logger that is collected forgets its level. */
    private static final List<Logger> LOGGERS =
            List.of(Logger.getLogger(getLoggerName()), Logger.getLogger("io.merapi"));

    static {
        applyLogLevel(System.getProperty(getLoggerName()));
        if (dumpFlags) {
            printFlags();
        }
    }

    /** Never called by the adapter. */
    public interface InstructionListener {
        void showAndTell(String message, Instruction start, Instruction instruction);
    }

    /** Returns the name of the adapter's logger, which is also the property that sets its level. */
    public static String getLoggerName() {
        return propPkgName + ".logLevel";
    }

    private static boolean flag(String name) {
        return Boolean.getBoolean(propPkgName + "." + name);
    }

    private static void applyLogLevel(String name) {
        if (name == null) {
            return;
        }
        try {
            Level level = Level.parse(name.strip().toUpperCase(Locale.ROOT));
            LOGGERS.forEach(logger -> logger.setLevel(level));
        } catch (IllegalArgumentException e) {
            System.getLogger(getLoggerName()).log(System.Logger.Level.WARNING,
                    "-D" + getLoggerName() + "=" + name + " is not a logging level and is ignored");
        }
    }

    private static void printFlags() {
        print("executionMode{GPU|ACC|CPU|JTP|SEQ}", executionMode);
        print("logLevel{OFF|SEVERE|WARNING|INFO|FINE|ALL}", System.getProperty(getLoggerName(), "WARNING"));
        for (String name : List.of("enableProfiling", "enableVerboseJNI", "enableVerboseJNIOpenCLResourceTracking",
                "enableShowGeneratedOpenCL", "enableExecutionModeReporting", "dumpProfileOnExecution",
                "dumpProfilesOnExit")) {
            print(name + "{true|false}", flag(name));
        }
    }

    private static void print(String name, Object value) {
        System.out.println(propPkgName + "." + name + "=" + value);
    }
}
