package io.merapi.endurance;

import io.merapi.Device;
import io.merapi.Execution;
import io.merapi.Kernel;
import io.merapi.OpenClKernel;
import io.merapi.OpenClSource;
import io.merapi.Parallel;
import io.merapi.PinnedMemory;
import io.merapi.Range;
import io.merapi.Resident;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;

/** The ways to use Merapi. Each works on new data of the given length, and checks every element. */
final class Uses {
    private static final String SOURCE = "kernel void add(global int *data, int n) { data[get_global_id(0)] += n; }";
    private static final int WHOLE_GROUP = 256;

    /** Adds one to each element. */
    static final class Increment extends Kernel {
        int[] data;

        Increment(int[] data) {
            this.data = data;
        }

        @Override
        public void run() {
            data[getGlobalId()]++;
        }

        void launch() {
            ranOnDevice(execute(data.length));
        }
    }

    /** The same for the Aparapi adapter. */
    static final class Adapted extends com.aparapi.Kernel {
        int[] data;

        Adapted(int[] data) {
            this.data = data;
        }

        @Override
        public void run() {
            int i = getGlobalId();
            if (i < data.length) {
                data[i]++;
            }
        }

        void launch() {
            execute(com.aparapi.Range.create((data.length + WHOLE_GROUP - 1) / WHOLE_GROUP * WHOLE_GROUP, WHOLE_GROUP));
            Verdict.require(isRunningCL(), "the adapter did not use OpenCL");
        }
    }

    private Uses() {
    }

    /** The third launch on an array is the first that may lock its pages. */
    static void resize(Increment kernel, int length) {
        int first = anyNumber();
        kernel.data = counting(first, length);
        for (int i = 0; i < 4; i++) {
            kernel.launch();
        }
        expectCounting(first + 4, kernel.data);
    }

    static void plain(int length) {
        int first = anyNumber();
        Increment kernel = new Increment(counting(first, length));
        kernel.launch();
        expectCounting(first + 1, kernel.data);
    }

    static void async(int length) {
        int first = anyNumber();
        Increment kernel = new Increment(counting(first, length));
        CompletableFuture<Execution> earlier = kernel.executeAsync(length);
        ranOnDevice(kernel.executeAsync(length).join());
        ranOnDevice(earlier.join());
        expectCounting(first + 2, kernel.data);
    }

    static void lambda(int length) {
        int first = anyNumber();
        int[] data = new int[length];
        ranOnDevice(Parallel.forEach(length, i -> data[i] = first + i));
        expectCounting(first, data);
    }

    static void sum(int length) {
        int[] data = counting(anyNumber(), length);
        Verdict.require(Parallel.sumLong(length, i -> data[i]) == Arrays.stream(data).asLongStream().sum(),
                "a sum is wrong");
    }

    static void outOfBounds(int length) {
        try {
            new Increment(new int[length]).execute(length + 1);
        } catch (ArrayIndexOutOfBoundsException expected) {
            return;
        }
        throw new AssertionError("an index past the end did not throw");
    }

    static void kept(int length, boolean closes) {
        int first = anyNumber();
        Increment kernel = new Increment(counting(first, length));
        Resident kept = Device.best().keep(kernel.data);
        kernel.launch();
        kernel.launch();
        if (closes) {
            kept.close();
        } else {
            kept.download(kernel.data);
        }
        expectCounting(first + 2, kernel.data);
    }

    /** In explicit mode, with a second array for the same kernel. */
    static void adapted(int length, boolean disposes) {
        Adapted kernel = new Adapted(null);
        kernel.setExplicit(true);
        for (int size : new int[] {length, length + WHOLE_GROUP}) {
            int first = anyNumber();
            kernel.data = counting(first, size);
            kernel.put(kernel.data);
            kernel.launch();
            kernel.get(kernel.data);
            expectCounting(first + 1, kernel.data);
        }
        if (disposes) {
            kernel.dispose();
        }
    }

    static void handWritten(int length) {
        int first = anyNumber();
        int[] data = counting(first, length / WHOLE_GROUP * WHOLE_GROUP);
        OpenClKernel kernel = OpenClSource.of(SOURCE).build(Device.best(), "add");
        ranOnDevice(kernel.execute(Range.of(data.length).withGroup(WHOLE_GROUP), data, 3));
        expectCounting(first + 3, data);
    }

    static void pinned(int length) {
        int first = anyNumber();
        int[] data = new int[length];
        try (PinnedMemory memory = Device.best().allocatePinned(length * Integer.BYTES)) {
            IntBuffer values = memory.buffer().asIntBuffer();
            ranOnDevice(Parallel.forEach(length, i -> values.put(i, first + i)));
            values.get(0, data);
        }
        expectCounting(first, data);
    }

    static void ranOnDevice(Execution done) {
        Verdict.require(done.device().isOpenCl(), "a launch did not use OpenCL");
    }

    static int[] counting(int first, int length) {
        int[] data = new int[length];
        Arrays.setAll(data, i -> first + i);
        return data;
    }

    static void expectCounting(int first, int[] data) {
        for (int i = 0; i < data.length; i++) {
            if (data[i] != first + i) {
                throw new AssertionError(
                        "element " + i + " of " + data.length + " is " + data[i] + " and not " + (first + i));
            }
        }
    }

    private static int anyNumber() {
        return ThreadLocalRandom.current().nextInt();
    }
}
