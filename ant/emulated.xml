<?xml version="1.0" encoding="UTF-8"?>
<project name="emulated">
    <property name="arm64" location="${build}/arm64"/>
    <property name="arm64.root" location="${arm64}/root"/>

    <target name="-arm64-tests" depends="release, -java-tests">
        <exec executable="${basedir}/tests/arm64/enter" failonerror="true">
            <arg file="${arm64.root}"/>
        </exec>
        <copy todir="${arm64}/dist"><fileset dir="${dist}" includes="*.jar"/></copy>
        <copy todir="${arm64}/lib"><fileset refid="junit.jars"/></copy>
        <copy file="${build}/merapi-tests.jar" todir="${arm64}"/>
        <copy file="${release}/tools/linux-aarch64/cltest" todir="${arm64}/dist"/>
        <chmod file="${arm64}/dist/cltest" perm="a+x"/>
        <!-- The sanitizers do not run under qemu. -->
        <property name="arm64.flags"
                  value="-std=c11 -pthread ${c.warnings} -Ijni -Itests/c -isystem '${build}/include' '--sysroot=${arm64.root}'"/>
        <property name="arm64.link" value="'-L${arm64.root}/usr/lib/aarch64-linux-gnu' '-L${arm64.root}/lib/aarch64-linux-gnu'"/>
        <test-drivers compiler="${linux-aarch64.cc}" flags="${arm64.flags}" into="${arm64}"/>
        <c compiler="${linux-aarch64.cc}" flags="${arm64.flags} -O1 -fPIC" objects="${arm64}/c/drivers"
           output="${arm64.root}/usr/lib/aarch64-linux-gnu/libpocl-denormal.so" link="-shared ${c.libraries}">
            <fileset dir="tests/arm64" includes="*.c"/>
        </c>
        <c compiler="${linux-aarch64.cc}" flags="${arm64.flags} -O1 -fPIC -fvisibility=hidden"
           objects="${arm64}/c/census" output="${arm64}/c-tests/drivers/libcensus.so"
           link="-shared -Wl,-z,defs,-z,nodelete ${c.libraries}">
            <fileset refid="c.base"/>
            <fileset refid="c.runtime"/>
            <fileset dir="tests/c/census" includes="*.c"/>
        </c>
        <echo file="${arm64.root}/etc/OpenCL/vendors/pocl.icd" message="libpocl-denormal.so&#10;"/>
        <c-tests compiler="${linux-aarch64.cc}" flags="${arm64.flags} -O1" link="${arm64.link}"
                 objects="${arm64}/c/tests" output="${arm64}/c-tests"/>
        <c compiler="${linux-aarch64.cc}" flags="${arm64.flags} -O1" objects="${arm64}/c/tests"
           output="${arm64}/dist/merapic" link="${arm64.link} -lz ${c.libraries}">
            <fileset refid="c.base"/>
            <fileset refid="c.compiler"/>
            <fileset dir="jni/tools/merapic" includes="**/*.c"/>
        </c>
    </target>

    <target name="test-arm64" depends="-arm64-tests"
            description="Runs the tests on the release's arm64 library, with PoCL under qemu: -Dtest=Name -Dmode=device">
        <property name="mode" value="device,threads,no-opencl,c"/>
        <exec executable="${basedir}/tests/arm64/enter" failonerror="true" taskname="test">
            <arg file="${arm64.root}"/>
            <arg value="/usr/lib/jvm/java-17-openjdk-arm64/bin/java"/>
            <arg line="-Xint -XX:+UseSerialGC -Dmerapi.test.patience=30 -Dmerapi.discovery.timeout=600 -cp"/>
            <arg value="${arm64}/merapi-tests.jar:${arm64}/dist/*:${arm64}/lib/*"/>
            <arg value="io.merapi.runner.TestRunner"/>
            <arg value="--root=${basedir}"/>
            <arg value="--dist=${arm64}/dist"/>
            <arg value="--c-tests=${arm64}/c-tests"/>
            <arg value="--work=${arm64}/test"/>
            <arg value="--drivers=pocl"/>
            <arg value="--mode=${mode}"/>
            <arg value="--test=${test}"/>
        </exec>
    </target>

    <target name="-wine-tests" depends="release, -java-tests">
        <property name="wine" location="${build}/wine"/>
        <c compiler="${windows-x86_64.cc}" flags="${windows.flags}" objects="${build}/c/windows-x86_64"
           output="${wine}" pattern="*.exe" link="-static">
            <fileset dir="jni/base" includes="**/*.c" excludes="${windows.excludes}"/>
            <each dir="tests/windows" includes="*_test.c"/>
        </c>
        <c compiler="${windows-x86_64.cc}" flags="${windows.flags}" objects="${build}/c/windows-x86_64"
           output="${wine}/crashing_driver.dll" link="-shared -static">
            <fileset dir="tests/windows" includes="crashing_driver.c"/>
        </c>
        <copy file="${release}/tools/windows-x86_64/cltest.exe" todir="${wine}"/>
        <copy todir="${wine}/lib">
            <fileset dir="${dist}" includes="merapi.jar merapi-samples.jar merapi-aparapi*.jar"/>
            <fileset dir="${build}" includes="merapi-tests.jar"/>
            <fileset refid="junit.jars"/>
        </copy>
    </target>

    <target name="test-wine" depends="-wine-tests"
            description="Runs the release's Windows library and cltest under Wine, and then the JUnit tests of -Dtest=Name">
        <exec executable="${basedir}/tests/windows/check" failonerror="true">
            <arg file="${build}"/>
            <arg value="${test}"/>
        </exec>
    </target>
</project>
