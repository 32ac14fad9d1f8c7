package io.merapi.bench.compiler;

import io.merapi.Device;
import io.merapi.DeviceException;
import io.merapi.bench.compiler.Cost.Row;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/** What objects in kernels and translation cost, on the best device. It runs in a JVM of its own. */
public final class CompilerTable {
    private CompilerTable() {
    }

    public static List<String> names() {
        return List.copyOf(workloads(false).keySet());
    }

    private static Map<String, Supplier<Cost>> workloads(boolean large) {
        Map<String, Supplier<Cost>> all = new LinkedHashMap<>();
        all.put("raytracer", () -> large ? new RayTracing(1920, 1080, 16, 9) : new RayTracing(320, 180, 2, 9));
        all.put("translate", () -> new Translation(3, 41));
        all.put("translate-5k", () -> new Translation(300, 5));
        all.put("translate-50k", () -> new TranslationGrowth(3000, 5));
        return all;
    }

    /** Takes the size divisor, and the rows or none for all. Exits with 1 if one failed, and 2 if none could start. */
    public static void main(String[] arguments) {
        Device device = Device.best();
        boolean large = device.type() == Device.Type.GPU && arguments[0].equals("1");
        Map<String, Supplier<Cost>> workloads = workloads(large);
        List<String> names = arguments.length == 1 ? names() : List.of(arguments).subList(1, arguments.length);
        if (!device.isOpenCl()) {
            refuse("it needs an OpenCL device; cltest says what is missing");
        }
        System.out.printf("## Objects and translation%n%n%s, %d host threads, JDK %s%n%n", device.name(),
                Runtime.getRuntime().availableProcessors(), Runtime.version());
        printLine("Workload", "Size", "First, ms", "Merapi, ms", "Kernel, ms", "Peer, ms", "Ratio", "Peer");
        printLine("---", "--:", "--:", "--:", "--:", "--:", "--:", "---");
        boolean allRight = true;
        for (String name : names) {
            allRight &= run(name, workloads.get(name), device);
        }
        System.exit(allRight ? 0 : 1);
    }

    private static void refuse(String why) {
        System.err.println("bench: " + why);
        System.exit(2);
    }

    private static boolean run(String name, Supplier<Cost> maker, Device device) {
        try {
            Cost workload = maker.get();
            System.gc(); // so that no collection left over from the set-up falls into the measurement
            Row row = workload.measure(device);
            printLine(name, row.size(), figure(row.firstMs()), figure(row.merapiMs()), figure(row.kernelMs()),
                    figure(row.peerMs()), figure(row.merapiMs() / row.peerMs()), row.peer());
            return true;
        } catch (IllegalStateException | DeviceException e) {
            System.out.println(name + " FAILED: " + e.getMessage());
            return false;
        }
    }

    private static String figure(double value) {
        return Double.isNaN(value) ? "" : String.format(Locale.ROOT, value < 100 ? "%.3g" : "%.0f", value);
    }

    private static void printLine(String... cells) {
        System.out.printf("| %-15s | %11s | %9s | %10s | %10s | %8s | %5s | %-14s |%n", (Object[]) cells);
    }
}
