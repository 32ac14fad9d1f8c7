package com.aparapi;

import com.aparapi.device.Device;
import com.aparapi.device.OpenCLDevice;
import com.aparapi.internal.jni.RangeJNI;
import com.aparapi.internal.kernel.GroupSizes;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The items of a launch, their groups and optionally their device. A null device means the best available. */
@SuppressWarnings("checkstyle:MethodName")
public class Range extends RangeJNI {
    public static final int THREADS_PER_CORE = 16;
    public static final int MAX_OPENCL_GROUP_SIZE = 256;
    public static final int MAX_GROUP_SIZE =
            Math.max(Runtime.getRuntime().availableProcessors() * THREADS_PER_CORE, MAX_OPENCL_GROUP_SIZE);

    private final Device device;
    private int maxWorkGroupSize = MAX_OPENCL_GROUP_SIZE;
    private int[] maxWorkItemSize = {MAX_OPENCL_GROUP_SIZE, MAX_OPENCL_GROUP_SIZE, MAX_OPENCL_GROUP_SIZE};

    public Range(Device device, int dims) {
        this.device = device;
        this.dims = dims;
        if (device instanceof OpenCLDevice) {
            maxWorkGroupSize = device.getMaxWorkGroupSize();
            maxWorkItemSize = Arrays.copyOf(device.getMaxWorkItemSize(), 3);
        }
    }

    public static Range create(int globalWidth) {
        return create(null, globalWidth);
    }

    public static Range create(int globalWidth, int localWidth) {
        return create(null, globalWidth, localWidth);
    }

    public static Range create(Device device, int globalWidth) {
        return derived(device, globalWidth);
    }

    public static Range create(Device device, int globalWidth, int localWidth) {
        return new Range(device, 1).sized(new int[] {globalWidth}, localWidth, 1, 1);
    }

    public static Range create2D(int globalWidth, int globalHeight) {
        return create2D(null, globalWidth, globalHeight);
    }

    public static Range create2D(int globalWidth, int globalHeight, int localWidth, int localHeight) {
        return create2D(null, globalWidth, globalHeight, localWidth, localHeight);
    }

    public static Range create2D(Device device, int globalWidth, int globalHeight) {
        return derived(device, globalWidth, globalHeight);
    }

    public static Range create2D(Device device, int globalWidth, int globalHeight, int localWidth, int localHeight) {
        return new Range(device, 2).sized(new int[] {globalWidth, globalHeight}, localWidth, localHeight, 1);
    }

    public static Range create3D(int globalWidth, int globalHeight, int globalDepth) {
        return create3D(null, globalWidth, globalHeight, globalDepth);
    }

    public static Range create3D(int globalWidth, int globalHeight, int globalDepth, int localWidth, int localHeight,
            int localDepth) {
        return create3D(null, globalWidth, globalHeight, globalDepth, localWidth, localHeight, localDepth);
    }

    public static Range create3D(Device device, int globalWidth, int globalHeight, int globalDepth) {
        return derived(device, globalWidth, globalHeight, globalDepth);
    }

    public static Range create3D(Device device, int globalWidth, int globalHeight, int globalDepth, int localWidth,
            int localHeight, int localDepth) {
        return new Range(device, 3)
                .sized(new int[] {globalWidth, globalHeight, globalDepth}, localWidth, localHeight, localDepth);
    }

    private static Range derived(Device device, int... sizes) {
        Range range = new Range(device, sizes.length);
        range.localIsDerived = true;
        int maxItems = range.maxWorkGroupSize;
        if (sizes.length == 1 && device != null && !(device instanceof OpenCLDevice)) {
            // Each item of a group with barriers needs a thread.
            maxItems = device.getType() == Device.TYPE.JTP ? Runtime.getRuntime().availableProcessors() : 1;
        }
        return range.sized(sizes, GroupSizes.derive(sizes, maxItems, range.maxWorkItemSize));
    }

    private Range sized(int[] global, int... local) {
        globalSize_0 = global[0];
        globalSize_1 = dims > 1 ? global[1] : 1;
        globalSize_2 = dims > 2 ? global[2] : 1;
        localSize_0 = local[0];
        localSize_1 = local[1];
        localSize_2 = local[2];
        valid = (double) local[0] * local[1] * local[2] <= maxWorkGroupSize;
        for (int d = 0; d < dims; d++) {
            valid &= local[d] > 0 && local[d] <= maxWorkItemSize[d] && global[d] % local[d] == 0;
        }
        return this;
    }

    public int getGlobalSize(int dimension) {
        return dimension == 0 ? globalSize_0 : dimension == 1 ? globalSize_1 : globalSize_2;
    }

    public int getLocalSize(int dimension) {
        return dimension == 0 ? localSize_0 : dimension == 1 ? localSize_1 : localSize_2;
    }

    public int getNumGroups(int dimension) {
        return getGlobalSize(dimension) / getLocalSize(dimension);
    }

    public int getWorkGroupSize() {
        return localSize_0 * localSize_1 * localSize_2;
    }

    public Device getDevice() {
        return device;
    }

    public int getGlobalSize_0() {
        return globalSize_0;
    }

    public void setGlobalSize_0(int value) {
        globalSize_0 = value;
    }

    public int getLocalSize_0() {
        return localSize_0;
    }

    public void setLocalSize_0(int value) {
        localSize_0 = value;
    }

    public int getGlobalSize_1() {
        return globalSize_1;
    }

    public void setGlobalSize_1(int value) {
        globalSize_1 = value;
    }

    public int getLocalSize_1() {
        return localSize_1;
    }

    public void setLocalSize_1(int value) {
        localSize_1 = value;
    }

    public int getGlobalSize_2() {
        return globalSize_2;
    }

    public void setGlobalSize_2(int value) {
        globalSize_2 = value;
    }

    public int getLocalSize_2() {
        return localSize_2;
    }

    public void setLocalSize_2(int value) {
        localSize_2 = value;
    }

    public int getDims() {
        return dims;
    }

    public void setDims(int value) {
        dims = value;
    }

    public boolean isValid() {
        return valid;
    }

    public void setValid(boolean value) {
        valid = value;
    }

    public boolean isLocalIsDerived() {
        return localIsDerived;
    }

    public void setLocalIsDerived(boolean value) {
        localIsDerived = value;
    }

    public int getMaxWorkGroupSize() {
        return maxWorkGroupSize;
    }

    public void setMaxWorkGroupSize(int value) {
        maxWorkGroupSize = value;
    }

    public int[] getMaxWorkItemSize() {
        return maxWorkItemSize;
    }

    public void setMaxWorkItemSize(int[] value) {
        maxWorkItemSize = value;
    }

    @Override
    public String toString() {
        String text = "global:" + join(this::getGlobalSize) + " local:" + (localIsDerived ? "(derived)" : "")
                + join(this::getLocalSize);
        return dims == 1 ? text : dims + "D(" + text + ")";
    }

    private String join(IntUnaryOperator size) {
        return IntStream.range(0, dims).map(size).mapToObj(Integer::toString).collect(Collectors.joining("x"));
    }
}
