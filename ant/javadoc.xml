<?xml version="1.0" encoding="UTF-8"?>
<project name="javadoc">
    <!-- Checkstyle asks for a comment on each public member. The group "missing" would ask for every tag too. -->
    <target name="javadoc" description="Writes the API's Javadoc to build/javadoc; a warning is an error">
        <delete dir="${build}/javadoc"/>
        <exec executable="${java.home}/bin/javadoc" failonerror="true">
            <arg line="-quiet -Werror -Xdoclint:all,-missing -encoding UTF-8 -notimestamp -J-XX:TieredStopAtLevel=1"/>
            <arg line="--module io.merapi"/>
            <arg value="--module-source-path"/>
            <arg value="io.merapi=${basedir}/java/core/src"/>
            <arg value="-d"/>
            <arg file="${build}/javadoc"/>
        </exec>
    </target>
</project>
