<?xml version="1.0" encoding="UTF-8"?>
<project name="test" xmlns:unless="ant:unless">
    <!-- -Dtest=Name,Name#method narrows a run, -Dmode=device,threads chooses its modes, and -Ddrivers=machine
         tests on the machine's best device instead of PoCL. -->
    <property name="test" value=""/>
    <property name="drivers" value="pocl"/>

    <path id="tests.classpath">
        <path refid="samples.classpath"/>
        <pathelement location="${dist}/merapi-aparapi.jar"/>
        <pathelement location="${dist}/merapi-aparapi-amd.jar"/>
        <fileset refid="junit.jars"/>
    </path>

    <macrodef name="run-tests">
        <attribute name="modes"/>
        <attribute name="names" default="${test}"/>
        <sequential>
            <property name="mode" value="@{modes}"/>
            <java classname="io.merapi.runner.TestRunner" fork="true" failonerror="true" taskname="test">
                <classpath>
                    <pathelement location="${build}/merapi-tests.jar"/>
                    <path refid="tests.classpath"/>
                </classpath>
                <jvmarg line="-XX:+UseSerialGC -XX:TieredStopAtLevel=1"/>
                <syspropertyset><propertyref prefix="merapi."/></syspropertyset>
                <arg value="--root=${basedir}"/>
                <arg value="--dist=${dist}"/>
                <arg value="--c-tests=${build}/c-tests"/>
                <arg value="--work=${build}/test"/>
                <arg value="--drivers=${drivers}"/>
                <arg value="--mode=${mode}"/>
                <arg value="--test=@{names}"/>
            </java>
        </sequential>
    </macrodef>

    <target name="-java-tests" depends="jar, -test-drivers, -census">
        <!-- Debian's JUnit jars name optional jars in their manifests, which the path lint reports. -->
        <compile-java sourcepath="tests/java" destdir="${build}/classes/tests" lint="all,-path"
                      classpath="${toString:tests.classpath}">
            <depends-on>
                <file file="${build}/classes/samples.sources"/>
                <file file="${build}/classes/aparapi.sources"/>
            </depends-on>
        </compile-java>
        <jar destfile="${build}/merapi-tests.jar" basedir="${build}/classes/tests">
            <fileset dir="tests/resources" erroronmissingdir="false"/>
        </jar>
    </target>

    <macrodef name="c-tests">
        <attribute name="compiler"/>
        <attribute name="flags"/>
        <attribute name="link"/>
        <attribute name="objects"/>
        <attribute name="output"/>
        <sequential>
            <c compiler="@{compiler}" flags="@{flags}" objects="@{objects}" output="@{output}"
               link="@{link} -lcmocka -lz ${c.libraries}">
                <fileset refid="c.base"/>
                <fileset refid="c.compiler"/>
                <fileset refid="c.runtime"/>
                <fileset dir="jni/bridge" includes="heap_shape.c"/>
                <fileset dir="jni/tools/merapic" includes="**/*.c" excludes="main.c"/>
                <fileset dir="tests/c/support" includes="**/*.c" erroronmissingdir="false"/>
                <each dir="tests/c" includes="*_test.c" erroronmissingdir="false"/>
            </c>
        </sequential>
    </macrodef>

    <macrodef name="test-drivers">
        <attribute name="compiler"/>
        <attribute name="flags"/>
        <attribute name="into"/>
        <sequential>
            <c compiler="@{compiler}" flags="@{flags} -O1 -g -fPIC -fvisibility=hidden" objects="@{into}/c/drivers"
               output="@{into}/c-tests/drivers/libfaulty_driver.so"
               link="-shared -Wl,-z,nodelete,-Bsymbolic ${c.libraries}">
                <fileset dir="tests/c/drivers/faulty" includes="*.c"/>
            </c>
            <c compiler="@{compiler}" flags="@{flags} -O1 -fPIC" objects="@{into}/c/drivers"
               output="@{into}/c-tests/drivers" pattern="lib*.so" link="-shared ${c.libraries}">
                <each dir="tests/c/drivers" includes="*.c" erroronmissingdir="false"/>
            </c>
        </sequential>
    </macrodef>

    <target name="-c-tests" depends="-test-drivers">
        <!-- Not position-independent: older ASan runtimes crash at random under wide address randomisation. -->
        <c-tests compiler="${cc}" flags="${c.sanitized}" link="-no-pie" objects="${build}/c/sanitized"
                 output="${build}/c-tests"/>
    </target>

    <target name="-test-drivers" depends="-tasks">
        <test-drivers compiler="${cc}" flags="${c.flags}" into="${build}"/>
    </target>

    <!-- Debian 13 has no Oclgrind. A mode that -Dmode names is never skipped. -->
    <target name="-modes" unless="mode">
        <available property="has.oclgrind" file="/usr/lib/oclgrind/liboclgrind-rt-icd.so"/>
        <condition property="java.modes" value="device,oclgrind,threads,no-opencl" else="device,threads,no-opencl">
            <isset property="has.oclgrind"/>
        </condition>
        <echo unless:set="has.oclgrind" message="Oclgrind is not installed, so the mode oclgrind is skipped."/>
    </target>

    <target name="test" depends="-java-tests, -c-tests, -modes"
            description="Runs the C tests, and the Java tests in every mode">
        <run-tests modes="${java.modes},c"/>
    </target>

    <target name="test-java" depends="-java-tests, -modes"
            description="Runs Java tests: -Dtest=Name[#method] -Dmode=device">
        <run-tests modes="${java.modes}"/>
    </target>

    <target name="test-c" depends="-java-tests, -c-tests" description="Runs C tests: -Dtest=name_test">
        <run-tests modes="c"/>
    </target>

    <target name="test-extended" depends="-java-tests, -failing-library"
            description="Runs the tests that need ecj, kotlinc, a newer JDK or rusticl, and the longer sweeps">
        <run-tests modes="extended"/>
    </target>
</project>
