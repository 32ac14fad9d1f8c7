<?xml version="1.0" encoding="UTF-8"?>
<project name="run" xmlns:unless="ant:unless">
    <property name="args" value=""/>
    <property name="workloads" value=""/>

    <!-- Runs a program where the user is, with the -Dmerapi.* properties that Ant was given. -->
    <macrodef name="run-java">
        <attribute name="classname"/>
        <element name="settings" implicit="true" optional="true"/>
        <sequential>
            <local name="status"/>
            <java classname="@{classname}" fork="true" dir="${user.dir}" resultproperty="status">
                <classpath refid="samples.classpath"/>
                <jvmarg line="--enable-native-access=ALL-UNNAMED -XX:MaxRAMPercentage=60"/>
                <syspropertyset><propertyref prefix="merapi."/></syspropertyset>
                <settings/>
            </java>
            <fail message="@{classname} ended with status ${status}">
                <condition><not><equals arg1="${status}" arg2="0"/></not></condition>
            </fail>
        </sequential>
    </macrodef>

    <target name="info" depends="-jars" description="Lists the OpenCL platforms and devices, and which one is chosen">
        <run-java classname="io.merapi.samples.info.Info"/>
    </target>

    <target name="demo" depends="-jars" description="Finds an image's edges: -Dimage=photo.jpg -Doutput=edges.png">
        <property name="image" value=""/>
        <property name="output" location="${build}/demo.png"/>
        <run-java classname="io.merapi.samples.demo.Demo">
            <arg value="${image}"/>
            <arg value="${output}"/>
        </run-java>
    </target>

    <target name="sample" depends="-jars" description="Runs a sample: -Dname=NAME -Dargs=ARGUMENTS">
        <property name="name" value=""/>
        <run-java classname="io.merapi.samples.SampleLauncher">
            <arg value="${name}"/>
            <arg line="${args}"/>
        </run-java>
    </target>

    <!-- The released Aparapi, without the native libraries of other platforms, which are most of its size. -->
    <target name="-peers">
        <uptodate property="peers.current" srcfile="tests/bench/pom.xml" targetfile="${build}/peers/aparapi-jni.jar"/>
        <sequential unless:set="peers.current">
            <exec executable="mvn" failonerror="true">
                <arg line="-B -q -f tests/bench/pom.xml dependency:copy -Dmdep.overWriteReleases=true"/>
                <arg value="-DoutputDirectory=${build}/peers-fetched"/>
            </exec>
            <delete dir="${build}/peers"/>
            <copy todir="${build}/peers"><fileset dir="${build}/peers-fetched" excludes="aparapi-jni.jar"/></copy>
            <zip destfile="${build}/peers/aparapi-jni.jar">
                <zipfileset src="${build}/peers-fetched/aparapi-jni.jar"
                            includes="com/** META-INF/** linux/*_${native.arch}.so"/>
            </zip>
        </sequential>
    </target>

    <target name="bench-build" depends="-jars, -aparapi-jars, -merapic, -peers" description="Builds the benchmark">
        <c compiler="${cc}" flags="${c.release}" objects="${build}/c/release" output="${build}/libmerapibench.so"
           link="-shared -Wl,-z,defs,-z,nodelete ${c.libraries}">
            <fileset refid="c.base"/>
            <fileset refid="c.runtime"/>
            <fileset dir="tests/bench/c" includes="**/*.c"/>
        </c>
        <compile-java sourcepath="tests/bench/java" destdir="${build}/classes/bench"
                      classpath="${toString:samples.classpath}:${dist}/merapi-aparapi.jar">
            <depends-on><fileset dir="${build}/classes" includes="samples.sources aparapi.sources"/></depends-on>
        </compile-java>
        <jar destfile="${build}/merapi-bench.jar" basedir="${build}/classes/bench">
            <fileset dir="tests/bench/java" excludes="**/*.java"/>
        </jar>
    </target>

    <target name="bench" depends="bench-build"
            description="Times Merapi beside Aparapi, OpenCL by hand and streams: -Dargs='TABLE WORKLOAD OPTION'">
        <run-java classname="io.merapi.bench.Bench">
            <classpath path="${build}/merapi-bench.jar:${dist}/merapi-aparapi.jar"/>
            <sysproperty key="merapi.bench.library" file="${build}/libmerapibench.so"/>
            <sysproperty key="merapi.bench.peers" file="${build}/peers"/>
            <arg value="--charts=${build}"/>
            <arg line="${args} ${workloads}"/>
        </run-java>
    </target>
</project>
