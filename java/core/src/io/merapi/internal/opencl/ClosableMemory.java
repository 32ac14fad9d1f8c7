package io.merapi.internal.opencl;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.Optional;

/**
 * A direct buffer in a shared scope of the JDK's foreign memory API. Once the scope is closed, the JDK makes the buffer
 * and all its views throw. The API differs between releases, so it is reached by reflection.
 *
 * @param anchor is reachable as long as any view of the buffer
 * @param scope null where the JDK has no such API: then only the collector frees the memory
 */
record ClosableMemory(ByteBuffer buffer, Object anchor, AutoCloseable scope) {
    /** A page, so that no two blocks start in the same one. */
    static final int ALIGNMENT = 4096;
    private static final String INCUBATOR = "jdk.incubator.foreign";
    private static final Optional<Api> API = findApi();

    /** {@code allocate} is static, and takes the scope last, in the incubator's API. */
    private record Api(Method newScope, Method allocate, Method asByteBuffer) {
    }

    /** Returns zeroed memory. */
    static ClosableMemory allocate(int bytes) {
        if (API.isEmpty() || bytes == 0) {
            ByteBuffer root = ByteBuffer.allocateDirect(bytes + ALIGNMENT);
            return new ClosableMemory(root.slice(ALIGNMENT - root.alignmentOffset(0, ALIGNMENT), bytes), root, null);
        }
        Api api = API.get();
        Object scope = call(api.newScope(), null);
        Object segment = api.allocate().getParameterCount() == 2
                ? call(api.allocate(), scope, (long) bytes, (long) ALIGNMENT)
                : call(api.allocate(), null, (long) bytes, (long) ALIGNMENT, scope);
        return new ClosableMemory((ByteBuffer) call(api.asByteBuffer(), segment), segment, (AutoCloseable) scope);
    }

    private static Object call(Method method, Object receiver, Object... arguments) {
        try {
            return method.invoke(receiver, arguments);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw new IllegalStateException("the JDK cannot allocate native memory", e.getCause());
        } catch (IllegalAccessException e) {
            throw new IllegalStateException("the JDK cannot allocate native memory", e);
        }
    }

    private static Optional<Api> findApi() {
        try {
            return Optional.of(DirectBuffers.INCUBATING ? incubatorApi() : standardApi());
        } catch (ReflectiveOperationException absent) {
            return Optional.empty();
        }
    }

    private static Api standardApi() throws ReflectiveOperationException {
        Class<?> arena = Class.forName("java.lang.foreign.Arena");
        return new Api(arena.getMethod("ofShared"), arena.getMethod("allocate", long.class, long.class),
                Class.forName("java.lang.foreign.MemorySegment").getMethod("asByteBuffer"));
    }

    private static Api incubatorApi() throws ReflectiveOperationException {
        Module module = ModuleLayer.boot().findModule(INCUBATOR)
                .orElseGet(() -> NativeLibrary.problem().isEmpty() ? Native.loadModule(INCUBATOR) : null);
        if (module == null) {
            throw new ClassNotFoundException(INCUBATOR);
        }
        Class<?> scope = Class.forName(module, INCUBATOR + ".ResourceScope");
        Class<?> segment = Class.forName(module, INCUBATOR + ".MemorySegment");
        return new Api(scope.getMethod("newSharedScope"),
                segment.getMethod("allocateNative", long.class, long.class, scope), segment.getMethod("asByteBuffer"));
    }
}
