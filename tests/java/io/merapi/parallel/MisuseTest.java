package io.merapi.parallel;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.merapi.Device;
import io.merapi.Parallel;
import io.merapi.ParallelRunner;
import io.merapi.Range;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class MisuseTest {
    static List<Method> operations() {
        return Arrays.stream(Parallel.class.getDeclaredMethods())
                .filter(method -> Modifier.isPublic(method.getModifiers()) && !method.getName().equals("on")).toList();
    }

    @ParameterizedTest
    @MethodSource("operations")
    void aNullOrANegativeSizeIsRefused(Method operation) {
        Class<?>[] types = operation.getParameterTypes();
        for (int position = 0; position < types.length; position++) {
            Object[] arguments = Arrays.stream(types).map(MisuseTest::harmless).toArray();
            if (!types[position].isPrimitive()) {
                arguments[position] = null;
                assertEquals(NullPointerException.class, failure(operation, arguments).getClass());
            } else if (position == 0 || operation.getName().equals("forEach")) {
                arguments[position] = -7;
                Throwable failure = failure(operation, arguments);
                assertEquals(IllegalArgumentException.class, failure.getClass());
                assertTrue(failure.getMessage().contains("-7"), failure.getMessage());
            }
        }
    }

    @ParameterizedTest
    @MethodSource("operations")
    void aRunnerHasTheSameOperation(Method operation) throws NoSuchMethodException {
        assertEquals(operation.getReturnType(),
                ParallelRunner.class.getMethod(operation.getName(), operation.getParameterTypes()).getReturnType());
    }

    @Test
    void valuesMustMatchTheKeys() {
        int[] keys = {2, 1};
        assertEquals("there are 2 keys but 3 values",
                assertThrows(IllegalArgumentException.class, () -> Parallel.sort(keys, new int[3])).getMessage());
        assertEquals("the keys and the values are the same array",
                assertThrows(IllegalArgumentException.class, () -> Parallel.sort(keys, keys)).getMessage());
        assertArrayEquals(new int[] {2, 1}, keys);
    }

    @Test
    void aDeviceIsNeeded() {
        assertEquals("device", assertThrows(NullPointerException.class, () -> Parallel.on(null)).getMessage());
    }

    @Test
    void anUnknownChoiceOfKernelsListsTheOthers() {
        Throwable thrown = Settings.with("merapi.parallel", "tile", () -> assertThrows(IllegalArgumentException.class,
                () -> Parallel.on(Device.threadPool()).sumInt(1, i -> i)));
        assertEquals("-Dmerapi.parallel=tile is unknown; the choices are auto, tiles, blocks", thrown.getMessage());
    }

    private static Throwable failure(Method operation, Object[] arguments) {
        return assertThrows(InvocationTargetException.class, () -> operation.invoke(null, arguments)).getCause();
    }

    private static Object harmless(Class<?> type) {
        if (type.isInterface()) {
            return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, given) -> null);
        }
        return type.isArray() ? Array.newInstance(type.componentType(), 0) : type == Range.class ? Range.of(0) : 0;
    }
}
