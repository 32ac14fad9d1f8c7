package io.merapi.bench.workloads;

import java.util.Locale;
import java.util.Set;
import java.util.function.IntFunction;

/** The workloads in the order of the tables, with their sizes on a GPU and on a CPU. */
public enum Case {
    /** First, so that it meets cold JVMs. */
    SECOND_INSTANCE(Saxpy::new, 1024, 1024, Trait.BRIEF, Trait.NEEDS_DEVICE),
    EMPTY(Empty::new, 256, 256, Trait.BRIEF, Trait.NEEDS_DEVICE),
    SAXPY_1K(Saxpy::new, 1024, 1024, Trait.BRIEF),
    SAXPY_1M(Saxpy::new, 1 << 20, 1 << 20, Trait.BRIEF),
    SAXPY(Saxpy::new, 64 << 20, 16 << 20, Trait.SLICED),
    MANDELBROT(Mandelbrot::new, 8192, 384, Trait.SQUARE, Trait.SLICED, Trait.HEAVY),
    MANDELBROT_ODD(Mandelbrot::new, 8191, 383, Trait.SQUARE, Trait.SLICED, Trait.HEAVY),
    ROWS(Rows::new, 4096, 2048, Trait.SQUARE, Trait.SLICED),
    MATMUL(Matmul::new, 4096, 384, Trait.SQUARE, Trait.SLICED, Trait.HEAVY),
    TILED_MATMUL(TiledMatmul::new, 4096, 384, Trait.SQUARE, Trait.SLICED, Trait.HEAVY),
    NBODY(Nbody::new, 131_072, 4096, Trait.HEAVY),
    BLACK_SCHOLES(BlackScholes::new, 16 << 20, 512 << 10, Trait.SLICED),
    CONVOLUTION(Convolution::new, 4096, 768, Trait.SQUARE, Trait.SLICED),
    JACOBI(Jacobi::new, 4096, 384, Trait.SQUARE, Trait.HEAVY),
    HISTOGRAM(Histogram::new, 16 << 20, 1 << 20, Trait.SLICED),
    SPARSE(Sparse::new, 1 << 20, 256 << 10),
    /** Last, since Aparapi may crash on it. */
    DEVICE_GROUP(n -> new Saxpy(n, Grid.Groups.DEVICE_DEFAULT), 1024, 1024, Trait.BRIEF, Trait.NEEDS_DEVICE);

    /** What a table must know of a workload without making its data. */
    public enum Trait {
        /** The size is the side of a square. */
        SQUARE,
        /** The launch takes longer than the kernel, whose time therefore says nothing. The size never scales. */
        BRIEF,
        /** It measures a cost that only OpenCL devices have. */
        NEEDS_DEVICE,
        /** Slices by hand can overlap its transfers. */
        SLICED,
        /** At a GPU's size a stream would take seconds or minutes. */
        HEAVY
    }

    private final IntFunction<Workload> maker;
    private final int gpuSize;
    private final int cpuSize;
    private final Set<Trait> traits;

    Case(IntFunction<Workload> maker, int gpuSize, int cpuSize, Trait... traits) {
        this.maker = maker;
        this.gpuSize = gpuSize;
        this.cpuSize = cpuSize;
        this.traits = Set.of(traits);
    }

    public Workload make(int size) {
        return maker.apply(size);
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    /** Returns the size with about {@code scale} times the usual items. It stays a multiple of the group, or odd. */
    public int size(boolean gpu, double scale) {
        int usual = gpu ? gpuSize : cpuSize;
        if (is(Trait.BRIEF)) {
            return usual;
        }
        int unit = is(Trait.SQUARE) ? 32 : 256;
        double wanted = usual * (is(Trait.SQUARE) ? Math.sqrt(scale) : scale);
        return (int) Math.max(1, Math.round(wanted / unit)) * unit - usual % 2;
    }

    public String describe(int size) {
        if (is(Trait.SQUARE)) {
            return size + " x " + size;
        }
        return size % (1 << 20) == 0 ? (size >> 20) + " Mi" : String.format(Locale.ROOT, "%,d", size);
    }
}
