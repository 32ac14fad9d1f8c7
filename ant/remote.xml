<?xml version="1.0" encoding="UTF-8"?>
<project name="remote">
    <target name="-pocl-remote">
        <exec executable="${basedir}/ant/conda-forge" failonerror="true">
            <arg value="${build}/conda/pocl"/>
            <arg line="pocl-core=7.1 pocl-cpu=7.1 pocl-remote=7.1"/>
        </exec>
    </target>

    <target name="test-remote" extensionOf="test-slow" depends="-java-tests, -pocl-remote"
            description="Tests a device that pocld serves: -Dtest=Name,Name, or -Dall=true for every kernel test">
        <condition property="remote.tests" value="${test}" else="RemoteTest,ForEachTest,RowsTest,ResidentTest">
            <or><istrue value="${all}"/><length string="${test}" when="greater" length="0"/></or>
        </condition>
        <run-tests modes="remote" names="${remote.tests}"/>
    </target>

    <target name="bench-remote" depends="bench-build, -pocl-remote"
            description="Times a device that pocld serves on loopback beside the same one without it">
        <exec executable="${basedir}/tests/remote/with-pocld" failonerror="true">
            <env key="POCL_DEVICES" value="cpu remote"/>
            <arg value="${build}/conda/pocl"/>
            <arg value="${java.home}/bin/java"/>
            <arg line="--enable-native-access=ALL-UNNAMED -Dmerapi.fallback=never -cp"/>
            <arg path="${dist}/merapi.jar:${build}/merapi-bench.jar"/>
            <arg value="io.merapi.bench.group.RemoteTable"/>
        </exec>
    </target>
</project>
