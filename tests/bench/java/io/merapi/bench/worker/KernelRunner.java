package io.merapi.bench.worker;

import com.aparapi.Kernel;
import com.aparapi.Range;
import com.aparapi.device.Device;
import com.aparapi.device.JavaDevice;
import com.aparapi.device.OpenCLDevice;
import com.aparapi.internal.kernel.KernelManager;
import com.aparapi.internal.opencl.OpenCLPlatform;
import io.merapi.bench.workloads.Grid;
import io.merapi.bench.workloads.Operand;
import io.merapi.bench.workloads.Workload;
import java.util.LinkedHashSet;
import java.util.List;

/** Runs kernels on whichever {@code com.aparapi} is on the class path: Merapi's adapter, or Aparapi. */
final class KernelRunner implements Runner {
    private static final String FLOATS = "merapi.floats";
    private static final boolean REPORTS_KERNEL_TIME = Boolean.getBoolean("com.aparapi.enableProfiling");

    private final Device device;
    private final boolean choosesGroups;
    private Workload workload;
    private Kernel kernel;
    private Range range;
    /** The rows of a matrix cannot stay on the device. */
    private boolean nested;

    KernelRunner(String deviceType, boolean choosesGroups) {
        this.choosesGroups = choosesGroups;
        device = deviceType.equals(Worker.THREADS) ? JavaDevice.THREAD_POOL
                : OpenCLDevice.listDevices(deviceType.equals("gpu") ? Device.TYPE.GPU : Device.TYPE.CPU).stream()
                        .findFirst().orElseThrow(() -> notFound(deviceType));
    }

    private static IllegalStateException notFound(String deviceType) {
        return new IllegalStateException("it finds no OpenCL " + deviceType + " on the platforms "
                + OpenCLPlatform.getUncachedOpenCLPlatforms().stream().map(OpenCLPlatform::getVersion).toList()
                + " with OCL_ICD_FILENAMES=" + System.getenv("OCL_ICD_FILENAMES"));
    }

    @Override
    public String deviceName() {
        return device instanceof OpenCLDevice openCl ? openCl.getName() : Worker.THREADS;
    }

    @Override
    public void open(Workload opened) {
        workload = opened;
        nested = workload.operands().stream().anyMatch(Operand::isNested);
        kernel = place(workload.kernel());
        range = rangeOf(workload.grid());
    }

    Kernel place(Kernel placed) {
        KernelManager.instance().setPreferredDevices(placed, new LinkedHashSet<>(List.of(device)));
        return placed;
    }

    Range rangeOf(Grid grid) {
        if (grid.groups() == Grid.Groups.DEFAULT) {
            return Range.create(grid.width());
        }
        if (grid.groups() == Grid.Groups.DEVICE_DEFAULT || grid.groups() == Grid.Groups.FREE && choosesGroups) {
            return grid.height() == 1 ? Range.create(device, grid.width())
                    : Range.create2D(device, grid.width(), grid.height());
        }
        return grid.height() == 1 ? Range.create(device, grid.width(), grid.groupWidth())
                : Range.create2D(device, grid.width(), grid.height(), grid.groupWidth(), grid.groupHeight());
    }

    @Override
    public List<Grid> otherGroups(Grid usual) {
        if (choosesGroups || device != JavaDevice.THREAD_POOL) {
            return choosesGroups ? List.of() : usual.otherGroups();
        }
        // Aparapi's pool has a task for each item of a group, so one item for each core may be best.
        int cores = Math.min(32, Integer.highestOneBit(Runtime.getRuntime().availableProcessors()));
        return List.of(usual.height() == 1 ? usual.withGroup(cores, 1) : usual.withGroup(1, cores));
    }

    @Override
    public void use(Grid grid) {
        range = rangeOf(grid);
    }

    private boolean keepsData(Mode mode) {
        return mode.isResident() && !nested;
    }

    @Override
    public void enter(Mode mode) {
        if (mode == Mode.EXACT_KERNEL) {
            System.setProperty(FLOATS, "exact");
        } else {
            System.clearProperty(FLOATS);
        }
        if (!kernel.isExplicit() && (keepsData(mode) || workload.steps() > 1)) {
            kernel.setExplicit(true);
            put(true);
        }
    }

    @Override
    public long run(Mode mode) {
        boolean movesExplicitly = kernel.isExplicit() && !keepsData(mode);
        long reported = 0;
        long began = System.nanoTime();
        if (movesExplicitly) {
            put(false);
        }
        for (int step = 0; step < workload.steps(); step++) {
            workload.beginStep(step);
            kernel.execute(range);
            reported += REPORTS_KERNEL_TIME ? reportedKernelTime() : 0;
        }
        if (movesExplicitly) {
            get();
        }
        long took = System.nanoTime() - began;
        requireRanHere(kernel);
        return REPORTS_KERNEL_TIME ? reported : took;
    }

    /** A kernel that falls back reports the device that took over. */
    void requireRanHere(Kernel launched) {
        Device used = launched.getTargetDevice();
        if (used == null || used.getType() != device.getType() || used.getDeviceId() != device.getDeviceId()) {
            throw new IllegalStateException("it fell back to " + (used == null ? "Java" : used.getShortDescription()));
        }
    }

    private long reportedKernelTime() {
        return kernel.getProfileInfo().stream().filter(step -> String.valueOf(step.getType()).equals("X"))
                .mapToLong(step -> step.getEnd() - step.getStart()).sum();
    }

    @Override
    public void load(Mode mode) {
        if (keepsData(mode)) {
            put(true);
        }
    }

    @Override
    public void store(Mode mode) {
        if (keepsData(mode)) {
            get();
        }
    }

    private void put(boolean outputsToo) {
        for (Operand operand : workload.operands()) {
            if (outputsToo || operand.goesUp()) {
                if (operand.array() instanceof int[] ints) {
                    kernel.put(ints);
                } else {
                    kernel.put((float[]) operand.array());
                }
            }
        }
    }

    private void get() {
        for (Operand operand : workload.operands()) {
            if (operand.comesDown()) {
                if (operand.array() instanceof int[] ints) {
                    kernel.get(ints);
                } else {
                    kernel.get((float[]) operand.array());
                }
            }
        }
    }

    @Override
    public void close() {
        if (kernel != null) {
            kernel.dispose();
        }
        kernel = null;
        workload = null;
    }
}
