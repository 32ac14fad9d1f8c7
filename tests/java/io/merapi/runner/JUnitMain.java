package io.merapi.runner;

import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.management.JMException;
import javax.management.ObjectName;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.ClassNameFilter;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs the JUnit tests that a tag expression and a list of names select, and prints a line for each. Given a folder,
 * it shares the classes with other JVMs: each runs those for which it is the first to make a file there.
 */
final class JUnitMain implements TestExecutionListener {
    private static final Pattern FRAMEWORK_FRAME =
            Pattern.compile("\\s+at (org\\.junit|java\\.base/(java\\.util\\.|jdk\\.internal\\.reflect)).*");

    private final PrintStream out = System.out;
    private final Map<TestIdentifier, Long> startNanos = new ConcurrentHashMap<>();

    private JUnitMain() {
    }

    public static void main(String[] arguments) throws JMException, IOException {
        List<String[]> names = Arrays.stream(arguments[1].split(",")).map(name -> name.split("#", 2)).toList();
        String[] classes = names.stream().map(name -> classPattern(name[0])).toArray(String[]::new);
        PostDiscoveryFilter methods = test -> FilterResult.includedIf(
                names.stream().anyMatch(name -> isNamed(test, name)));
        Function<DiscoverySelector, LauncherDiscoveryRequest> request = selector -> LauncherDiscoveryRequestBuilder
                .request().selectors(selector)
                .filters(ClassNameFilter.includeClassNamePatterns(classes), methods)
                .filters(TagFilter.includeTags(arguments[0]))
                .configurationParameter("junit.jupiter.execution.timeout.default", 5 * Patience.FACTOR + " m")
                .build();
        Launcher launcher = LauncherFactory.create();
        TestPlan plan = launcher.discover(request.apply(DiscoverySelectors.selectPackage("io.merapi")));
        if (arguments.length == 2) {
            launcher.execute(plan, new JUnitMain());
        } else {
            for (String name : classesOf(plan)) {
                if (new File(arguments[2], name).createNewFile()) {
                    launcher.execute(request.apply(DiscoverySelectors.selectClass(name)), new JUnitMain());
                }
            }
        }
        signalHandlers().forEach(line -> System.out.println(Verdict.MARK + "handler " + line));
        System.out.println(Verdict.MARK + "finished");
        System.exit(0);
    }

    private static List<String> signalHandlers() throws JMException {
        Object report = ManagementFactory.getPlatformMBeanServer()
                .invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"), "vmInfo", null, null);
        List<String> lines = report.toString().lines().map(String::strip)
                .filter(line -> line.matches("SIG(SEGV|BUS|FPE|ILL|XFSZ|USR2): .*")).toList();
        return lines.isEmpty() ? List.of("the JVM's report lists none") : lines;
    }

    private static List<String> classesOf(TestPlan plan) {
        return plan.getRoots().stream().flatMap(engine -> plan.getChildren(engine).stream())
                .map(test -> ((ClassSource) test.getSource().orElseThrow()).getClassName()).sorted().toList();
    }

    private static String classPattern(String name) {
        return name.isEmpty() ? ".*" : "(.*\\.)?" + Pattern.quote(name) + "(\\$.*)?";
    }

    /** The name is a class, and perhaps a method. */
    private static boolean isNamed(TestDescriptor test, String[] name) {
        if (!(test.getSource().orElse(null) instanceof MethodSource method)) {
            return name.length == 1;
        }
        return method.getClassName().matches(classPattern(name[0]))
                && (name.length == 1 || method.getMethodName().equals(name[1]));
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        startNanos.put(test, System.nanoTime());
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        report("skipped", test, ": " + reason);
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        long millis = (System.nanoTime() - startNanos.remove(test)) / 1_000_000;
        switch (result.getStatus()) {
            case SUCCESSFUL -> report(test.isTest() ? "passed" : "group", test, " (" + millis + " ms)");
            case ABORTED -> report("skipped", test, ": " + result.getThrowable().map(Throwable::getMessage).orElse(""));
            default -> report("FAILED", test, "\n" + result.getThrowable().map(JUnitMain::trace).orElse(""));
        }
    }

    private void report(String word, TestIdentifier test, String detail) {
        String name = test.getDisplayName().replace('\n', ' ');
        if (test.getSource().orElse(null) instanceof MethodSource method) {
            String prefix = name.startsWith(method.getMethodName()) ? "" : method.getMethodName() + " ";
            name = method.getJavaClass().getSimpleName() + "#" + prefix + name;
        }
        // The test may have left a line unfinished.
        out.println("\n" + Verdict.MARK + word + " " + name + detail);
    }

    private static String trace(Throwable failure) {
        StringWriter text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        return text.toString().lines().filter(FRAMEWORK_FRAME.asMatchPredicate().negate())
                .collect(Collectors.joining("\n"));
    }
}
