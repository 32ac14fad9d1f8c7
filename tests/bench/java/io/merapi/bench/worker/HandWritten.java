package io.merapi.bench.worker;

import io.merapi.bench.workloads.Grid;
import io.merapi.bench.workloads.Operand;
import io.merapi.bench.workloads.Workload;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * OpenCL by hand. Flat arrays are copied to page-locked memory before the clock starts. Only the rows of a matrix are
 * gathered and scattered within the time, by all cores.
 */
final class HandWritten implements Runner {
    private static final String RELAXED = "#define EXP exp\n#define LOG log\n";
    private static final String EXACT = """
            #pragma OPENCL FP_CONTRACT OFF
            #define EXP(x) (float)exp((double)(x))
            #define LOG(x) (float)log((double)(x))
            """;

    private final String deviceName;
    private final List<ByteBuffer> memory = new ArrayList<>();
    private List<Operand> operands;
    private Workload workload;
    private boolean nested;
    private boolean exact;

    HandWritten(boolean gpu) {
        System.load(System.getProperty(Worker.LIBRARY));
        deviceName = openDevice(gpu);
    }

    @Override
    public String deviceName() {
        return deviceName;
    }

    @Override
    public void open(Workload opened) {
        workload = opened;
        operands = workload.operands();
        nested = operands.stream().anyMatch(Operand::isNested);
        Grid grid = workload.grid();
        beginJob(grid.width(), grid.height(), grid.groupWidth(), grid.groupHeight(), workload.steps());
        for (Operand operand : operands) {
            memory.add(addOperand(operand.bytes(), 4L * operand.stride(), operand.goesUp(), operand.comesDown())
                    .order(ByteOrder.nativeOrder()));
            copy(memory.size() - 1, true);
        }
        moveAll(true);
        buildFor(false);
    }

    private void buildFor(boolean exactFloats) {
        build((exactFloats ? EXACT : RELAXED) + workload.openCl(), exactFloats, workload.size());
        exact = exactFloats;
    }

    @Override
    public List<Grid> otherGroups(Grid usual) {
        return usual.otherGroups();
    }

    @Override
    public void use(Grid grid) {
        setGroup(grid.groupWidth(), grid.groupHeight());
    }

    @Override
    public void enter(Mode mode) {
        if (exact != (mode == Mode.EXACT_KERNEL)) {
            buildFor(!exact);
        }
    }

    @Override
    public long run(Mode mode) {
        if (mode.isResident()) {
            if (nested) {
                load(mode); // as in Merapi, the kernel then starts on a device that has been idle
            }
            return runResident();
        }
        long began = System.nanoTime();
        if (nested) {
            copyAll(true);
        }
        if (mode == Mode.SLICED) {
            runSliced();
        } else {
            runWhole();
        }
        if (nested) {
            copyAll(false);
        }
        return System.nanoTime() - began;
    }

    @Override
    public void load(Mode mode) {
        copyAll(true);
        moveAll(true);
    }

    @Override
    public void store(Mode mode) {
        if (mode.isResident()) {
            moveAll(false);
        }
        copyAll(false);
    }

    private void copyAll(boolean up) {
        IntStream.range(0, operands.size()).parallel().filter(i -> up || operands.get(i).comesDown())
                .forEach(i -> copy(i, up));
    }

    private void copy(int index, boolean up) {
        Object array = operands.get(index).array();
        ByteBuffer locked = memory.get(index);
        if (array instanceof float[][] rows) {
            FloatBuffer floats = locked.asFloatBuffer();
            IntStream.range(0, rows.length).parallel().forEach(y -> copy(rows[y], floats, y * rows[y].length, up));
        } else if (array instanceof float[] floats) {
            copy(floats, locked.asFloatBuffer(), 0, up);
        } else if (up) {
            locked.asIntBuffer().put((int[]) array);
        } else {
            locked.asIntBuffer().get((int[]) array);
        }
    }

    private static void copy(float[] array, FloatBuffer locked, int offset, boolean up) {
        if (up) {
            locked.put(offset, array);
        } else {
            locked.get(offset, array);
        }
    }

    @Override
    public void close() {
        memory.clear();
        operands = null;
        workload = null;
        endJob();
    }

    private static native String openDevice(boolean gpu);

    private static native void beginJob(int width, int height, int groupWidth, int groupHeight, int steps);

    private static native void setGroup(int width, int height);

    private static native ByteBuffer addOperand(long bytes, long stride, boolean goesUp, boolean comesDown);

    private static native void build(String source, boolean exact, int n);

    private static native void runWhole();

    private static native void runSliced();

    private static native long runResident();

    private static native void moveAll(boolean up);

    private static native void endJob();
}
