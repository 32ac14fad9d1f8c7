<?xml version="1.0" encoding="UTF-8"?>
<project name="bundle">
    <property name="bundle.jdk" location="${java.home}"/>
    <property name="bundle.dir" location="${build}/bundle/merapi"/>
    <property name="bundle.archive" location="${build}/merapi-bundle.tar.xz"/>
    <property name="bundle.xz" value="--x86 --lzma2=preset=6,dict=32MiB"/>
    <property name="bundle.max.bytes" value="45000000"/>

    <target name="bundle" depends="-java-tests, -c-tests, bench-build"
            description="Packs all that a host without a JDK needs: -Dbundle.jdk=HOME">
        <delete dir="${build}/bundle"/>
        <exec executable="${bundle.jdk}/bin/jlink" failonerror="true">
            <arg line="--add-modules java.desktop,java.logging,jdk.compiler,jdk.jshell,jdk.management,jdk.zipfs"/>
            <!-- Without it the test runner cannot ask the JVM for its signal handlers. -->
            <arg line="--add-modules jdk.jfr"/>
            <!-- Aparapi needs it. -->
            <arg line="--add-modules jdk.unsupported"/>
            <arg line="--no-header-files --no-man-pages --strip-native-debug-symbols exclude-debuginfo-files"/>
            <arg value="--output"/>
            <arg file="${bundle.dir}/runtime"/>
        </exec>
        <!-- Only javac's release option reads it, and it would be a seventh of the archive. -->
        <delete file="${bundle.dir}/runtime/lib/ct.sym"/>
        <copy todir="${bundle.dir}/dist"><fileset dir="${dist}"/></copy>
        <copy todir="${bundle.dir}/peers"><fileset dir="${build}/peers"/></copy>
        <copy todir="${bundle.dir}/c-tests"><fileset dir="${build}/c-tests"/></copy>
        <copy todir="${bundle.dir}/lib">
            <fileset refid="junit.jars"/>
            <fileset dir="${build}" includes="merapi-tests.jar merapi-bench.jar libmerapibench.so"/>
        </copy>
        <copy todir="${bundle.dir}">
            <fileset dir="${basedir}" includes="LICENSE README.md docs/** samples/** tests/**"/>
            <fileset dir="ant/bundle" includes="merapi"/>
        </copy>
        <chmod perm="a+x">
            <fileset dir="${bundle.dir}" includes="merapi dist/cltest dist/merapic c-tests/*_test"/>
        </chmod>
        <exec executable="${basedir}/ant/bundle/copy-libraries" failonerror="true">
            <arg file="${bundle.dir}"/>
        </exec>
        <!-- Their debug data would be a fifth of the archive. Stack traces keep the names of functions. -->
        <apply executable="strip" parallel="true" failonerror="true">
            <arg value="--strip-debug"/>
            <fileset dir="${bundle.dir}/c-tests" includes="*_test **/*.so*"/>
        </apply>
        <exec executable="tar" dir="${build}/bundle" failonerror="true">
            <arg line="--owner=0 --group=0 --use-compress-program 'xz -T0 ${bundle.xz}' -cf"/>
            <arg file="${bundle.archive}"/>
            <arg value="merapi"/>
        </exec>
        <length file="${bundle.archive}" property="bundle.bytes"/>
        <fail message="${bundle.archive} has ${bundle.bytes} bytes, over the limit of ${bundle.max.bytes}">
            <condition><length file="${bundle.archive}" when="greater" length="${bundle.max.bytes}"/></condition>
        </fail>
        <echo message="${bundle.archive}: ${bundle.bytes} bytes. Unpack it and run merapi/merapi."/>
    </target>
</project>
