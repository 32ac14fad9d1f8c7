package com.aparapi.internal.kernel;

import com.aparapi.Config;
import com.aparapi.Kernel;
import io.merapi.internal.Dialect;
import io.merapi.internal.Floats;
import io.merapi.internal.Space;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns a kernel class's annotations and name suffixes into what the engine reads. */
final class Dialects {
    private static final Pattern PRIVATE = Pattern.compile(".*" + Pattern.quote(Kernel.PRIVATE_SUFFIX) + "(\\d{1,9})");
    private static final ClassValue<Dialect> DIALECTS = new ClassValue<>() {
        @Override
        protected Dialect computeValue(Class<?> type) {
            Map<Field, Space> spaces = new HashMap<>();
            for (Field field : arrayFields(type)) {
                spaceOf(field).filter(space -> suitsOrWarns(space, field)).ifPresent(space -> spaces.put(field, space));
            }
            return new Dialect(Floats.RELAXED, checksIndices(), spaces, hostOnly(type));
        }
    };

    private Dialects() {
    }

    static Dialect of(Kernel kernel) {
        return DIALECTS.get(kernel.getClass());
    }

    /** Returns the fields that hold arrays, made accessible. */
    static List<Field> arrayFields(Class<?> kernelClass) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> type = kernelClass; type != Kernel.class; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getType().isArray()) {
                    field.trySetAccessible();
                    fields.add(field);
                }
            }
        }
        return fields;
    }

    private static Optional<Space> spaceOf(Field field) {
        Matcher privateSuffix = PRIVATE.matcher(field.getName());
        if (field.isAnnotationPresent(Kernel.PrivateMemorySpace.class)) {
            return Optional.of(Space.privateOf(field.getAnnotation(Kernel.PrivateMemorySpace.class).value()));
        } else if (privateSuffix.matches()) {
            return Optional.of(Space.privateOf(Integer.parseInt(privateSuffix.group(1))));
        } else if (field.isAnnotationPresent(Kernel.Local.class) || field.getName().endsWith(Kernel.LOCAL_SUFFIX)) {
            return Optional.of(Space.LOCAL);
        }
        boolean constant =
                field.isAnnotationPresent(Kernel.Constant.class) || field.getName().endsWith(Kernel.CONSTANT_SUFFIX);
        return constant ? Optional.of(Space.CONSTANT) : Optional.empty();
    }

    private static boolean suitsOrWarns(Space space, Field field) {
        boolean suits = space.suits(field);
        if (!suits && space.kind() != Space.Kind.CONSTANT) {
            System.getLogger(Config.getLoggerName()).log(System.Logger.Level.WARNING,
                    field + " cannot be "
                    + space.kind().name().toLowerCase(Locale.ROOT) + " with that type, so all items share it");
        }
        return suits;
    }

    /** A method with a result is compiled after all, since its caller needs the value. */
    private static Set<Method> hostOnly(Class<?> kernelClass) {
        Set<Method> methods = new HashSet<>();
        for (Class<?> type = kernelClass; type != Kernel.class; type = type.getSuperclass()) {
            for (Method method : declaredMethods(type)) {
                if (method.isAnnotationPresent(Kernel.NoCL.class) && method.getReturnType() == void.class) {
                    methods.add(method);
                }
            }
        }
        return methods;
    }

    private static Method[] declaredMethods(Class<?> type) {
        try {
            return type.getDeclaredMethods();
        } catch (LinkageError e) {
            // A signature names an absent class. Its @NoCL calls then count as ordinary ones.
            return new Method[0];
        }
    }

    private static boolean checksIndices() {
        String value = System.getProperty("merapi.checks", "");
        return switch (value.strip().toLowerCase(Locale.ROOT)) {
            case "", "on" -> true;
            case "off" -> false;
            default -> throw new IllegalArgumentException(
                    "-Dmerapi.checks=" + value + " is unknown; the choices are on, off");
        };
    }
}
