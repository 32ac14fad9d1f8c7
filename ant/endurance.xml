<?xml version="1.0" encoding="UTF-8"?>
<project name="endurance">
    <property name="races" location="${build}/races"/>

    <target name="-census" depends="-tasks">
        <c compiler="${cc}" flags="${c.release}" objects="${build}/c/release"
           output="${build}/c-tests/drivers/libcensus.so" link="-shared -Wl,-z,defs,-z,nodelete ${c.libraries}">
            <fileset refid="c.base"/>
            <fileset refid="c.runtime"/>
            <fileset dir="tests/c/census" includes="*.c"/>
        </c>
    </target>

    <target name="test-races" depends="-java-tests"
            description="Runs the runtime's C tests under ThreadSanitizer: -Dtest=name_test">
        <c compiler="${cc}" flags="${c.flags} -Itests/c -O1 -g1 -fsanitize=thread" objects="${build}/c/races"
           output="${races}" link="-no-pie -lcmocka ${c.libraries}">
            <fileset refid="c.base"/>
            <fileset refid="c.runtime"/>
            <fileset dir="tests/c/support" includes="*.c" excludes="compiler_*.c"/>
            <each dir="tests/c" includes="runtime_*_test.c"/>
        </c>
        <copy todir="${races}/drivers"><fileset dir="${build}/c-tests/drivers"/></copy>
        <!-- Older TSan runtimes do not start under wide address randomisation. A container may refuse to end it. -->
        <exec executable="setarch" resultproperty="setarch.status" outputproperty="setarch.output"
              failifexecutionfails="false">
            <arg line="-R true"/>
        </exec>
        <condition property="races.prefix" value="setarch -R" else="">
            <equals arg1="${setarch.status}" arg2="0"/>
        </condition>
        <exec executable="env" failonerror="true" taskname="races">
            <arg line="${races.prefix}"/>
            <arg file="${java.home}/bin/java"/>
            <arg line="-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -cp"/>
            <arg file="${build}/merapi-tests.jar"/>
            <arg value="io.merapi.runner.TestRunner"/>
            <arg value="--root=${basedir}"/>
            <arg value="--dist=${dist}"/>
            <arg value="--c-tests=${races}"/>
            <arg value="--work=${build}/test"/>
            <arg value="--drivers=${drivers}"/>
            <arg value="--mode=c"/>
            <arg value="--test=${test}"/>
        </exec>
    </target>
</project>
