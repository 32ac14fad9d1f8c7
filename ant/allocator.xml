<?xml version="1.0" encoding="UTF-8"?>
<project name="allocator">
    <!-- The shipped library's own object files, linked so that AllocationSweepTest can fail their allocations. -->
    <target name="-failing-library" depends="-tasks">
        <property name="wrapped.libc" value="--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free,--wrap=pthread_create"/>
        <property name="wrapped.arena" value="--wrap=arena_alloc,--wrap=arena_strdup,--wrap=arena_strndup"/>
        <c compiler="${cc}" flags="${c.release}" objects="${build}/c/release" output="${build}/libmerapi_failing.so"
           link="${c.shared} -Wl,${wrapped.libc},${wrapped.arena} ${c.libraries}">
            <fileset dir="jni" includes="**/*.c" excludes="tools/**,${c.excludes}"/>
            <fileset dir="tests/c/allocator" includes="*.c"/>
        </c>
    </target>
</project>
