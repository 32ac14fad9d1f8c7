package io.merapi.tracing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.merapi.Device;
import io.merapi.Kernel;
import io.merapi.OpenClSource;
import io.merapi.Parallel;
import io.merapi.Range;
import io.merapi.Resident;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;

/** Launches in each way that a user can, and checks the results. Arguments name the parts to run. */
public final class Workload {
    static final String THREAD = "a \"quoted\\\" \n\t\0 \u2028 \ud83c\udf0b \ud800 thread";
    /** As many bytes as "RenamedStray". */
    static final String ODD_NAME = "\"\\\n\t%s{0}\u00e9*";
    static final int SIZE = 1 << 20;
    static final int LAUNCHES = 3;

    private Workload() {
    }

    static final class Step extends Kernel {
        final int[] grid = new int[SIZE];

        @Override
        public void run() {
            grid[getGlobalId()]++;
        }
    }

    static final class Untranslatable extends Kernel {
        final String[] texts = new String[1];

        @Override
        public void run() {
            texts[0] = Thread.currentThread().getName();
        }
    }

    static final class Adapted extends com.aparapi.Kernel {
        final int[] ids = new int[8];

        @Override
        public void run() {
            ids[getGlobalId()] = getGlobalId();
        }
    }

    public static void main(String[] parts) throws InterruptedException {
        boolean[] done = {false};
        Thread thread = new Thread(() -> {
            Arrays.stream(parts).forEach(Workload::run);
            done[0] = true;
        }, THREAD);
        thread.start();
        thread.join();
        System.exit(done[0] ? 0 : 1);
    }

    static void run(String part) {
        switch (part) {
            case "steps" -> steps();
            case "keep" -> keep();
            case "lambda" -> lambda();
            case "scan" -> scan();
            case "source" -> source();
            case "adapter" -> adapter();
            case "fallback" -> require(new Untranslatable().execute(1).fallbackReason().isPresent());
            case "stray" -> stray();
            default -> throw new IllegalArgumentException(part);
        }
    }

    private static void steps() {
        Step step = new Step();
        for (int i = 0; i < LAUNCHES; i++) {
            step.execute(SIZE);
        }
        require(Arrays.stream(step.grid).allMatch(value -> value == LAUNCHES));
    }

    private static void keep() {
        Step step = new Step();
        try (Resident kept = Device.best().keep(step.grid)) {
            step.execute(kept.device(), Range.of(SIZE));
        }
        require(step.grid[SIZE - 1] == 1);
    }

    private static void lambda() {
        int[] squares = new int[8];
        Parallel.forEach(squares.length, i -> squares[i] = i * i);
        require(squares[7] == 49);
    }

    private static void scan() {
        int[] ones = new int[1000];
        Arrays.fill(ones, 1);
        Parallel.prefixSum(ones);
        require(ones[999] == 1000);
    }

    private static void source() {
        int[] values = new int[8];
        OpenClSource.of("kernel void fill(global int *out, int value) { out[get_global_id(0)] = value; }")
                .withOptions("-DUNUSED=1").build(Device.best(), "fill").execute(Range.of(8), values, 0x1234);
        require(values[7] == 0x1234);
    }

    private static void adapter() {
        Adapted adapted = new Adapted();
        adapted.execute(8);
        require(adapted.ids[7] == 7);
    }

    /** No Java compiler gives a class such a name, but other languages' do. */
    private static void stray() {
        try (InputStream in = Workload.class.getResourceAsStream("RenamedStray.class")) {
            String renamed = new String(in.readAllBytes(), ISO_8859_1).replace("RenamedStray",
                    new String(ODD_NAME.getBytes(UTF_8), ISO_8859_1));
            Class<?> type = MethodHandles.lookup().defineClass(renamed.getBytes(ISO_8859_1));
            ((Kernel) type.getDeclaredConstructor().newInstance()).execute(2);
            require(false);
        } catch (ArrayIndexOutOfBoundsException expected) {
            require(expected.getMessage().contains("length 1"));
        } catch (IOException | ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    private static void require(boolean holds) {
        if (!holds) {
            throw new AssertionError("a wrong result");
        }
    }
}
