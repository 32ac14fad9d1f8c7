package io.merapi.internal.pool;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;

/** Makes hidden copies of Merapi's own classes. The JIT profiles each apart, and an unreachable one is unloaded. */
final class ClassCopies {
    private final MethodHandles.Lookup module;
    private final Class<?> template;
    /** Null if the loader does not hand it out. */
    private final byte[] classFile;

    /** The lookup is that of any class in the template's module. */
    ClassCopies(MethodHandles.Lookup module, Class<?> template) {
        this.module = module;
        this.template = template;
        classFile = read(template);
    }

    /** Returns a new copy, or else the template, which does the same more slowly. */
    Class<?> define() {
        if (classFile == null) {
            return template;
        }
        try {
            return MethodHandles.privateLookupIn(template, module)
                    .defineHiddenClass(classFile, true, MethodHandles.Lookup.ClassOption.NESTMATE).lookupClass();
        } catch (IllegalAccessException | LinkageError | IllegalArgumentException | SecurityException e) {
            return template;
        }
    }

    private static byte[] read(Class<?> type) {
        try (InputStream bytes = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            return bytes == null ? null : RecordMethods.strip(bytes.readAllBytes());
        } catch (IOException e) {
            return null;
        }
    }
}
