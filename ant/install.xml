<?xml version="1.0" encoding="UTF-8"?>
<project name="install" xmlns:if="ant:if">
    <property name="staged" location="${build}/maven"/>

    <macrodef name="stage">
        <attribute name="artifact"/>
        <attribute name="folder"/>
        <attribute name="javadoc"/>
        <element name="more-sources" implicit="true" optional="true"/>
        <sequential>
            <local name="other.version"/>
            <loadfile property="other.version" srcfile="@{folder}/pom.xml" quiet="true">
                <filterchain>
                    <tokenfilter>
                        <filetokenizer/>
                        <containsregex
                            pattern="artifactId&gt;merapi[a-z-]*&lt;/artifactId&gt;\s*&lt;version&gt;(?!\Q${version}\E&lt;)"/>
                    </tokenfilter>
                </filterchain>
            </loadfile>
            <fail if="other.version" message="@{folder}/pom.xml names another version of Merapi than ${version}"/>
            <copy file="@{folder}/pom.xml" tofile="${staged}/@{artifact}.pom"/>
            <copy file="${dist}/@{artifact}.jar" todir="${staged}"/>
            <jar destfile="${staged}/@{artifact}-sources.jar" basedir="@{folder}/src">
                <more-sources/>
                <metainf file="LICENSE"/>
            </jar>
            <jar destfile="${staged}/@{artifact}-javadoc.jar" basedir="@{javadoc}"/>
        </sequential>
    </macrodef>

    <target name="-aparapi-javadoc" depends="-aparapi-jars">
        <delete dir="${build}/javadoc-aparapi"/>
        <exec executable="${java.home}/bin/javadoc" failonerror="true">
            <arg line="-quiet -Werror -Xdoclint:all,-missing -encoding UTF-8 -notimestamp -J-XX:TieredStopAtLevel=1"/>
            <arg line="-sourcepath java/aparapi/src -subpackages com.aparapi -exclude com.aparapi.internal"/>
            <arg value="-classpath"/>
            <arg file="${dist}/merapi.jar"/>
            <arg value="-d"/>
            <arg file="${build}/javadoc-aparapi"/>
        </exec>
    </target>

    <target name="install" depends="-jars, javadoc, -aparapi-javadoc, spark-javadoc"
            description="Puts merapi, merapi-aparapi and merapi-spark in the local Maven repository">
        <delete dir="${staged}"/>
        <stage artifact="merapi" folder="java/core" javadoc="${build}/javadoc">
            <fileset dir="samples/src" includes="io/merapi/samples/info/**"/>
            <fileset dir="${basedir}" includes="jni/**" excludes="jni/tools/**"/>
        </stage>
        <stage artifact="merapi-aparapi" folder="java/aparapi" javadoc="${build}/javadoc-aparapi"/>
        <stage artifact="merapi-spark" folder="java/spark" javadoc="${build}/javadoc-spark"/>
        <exec executable="mvn" failonerror="true">
            <arg line="-B -q -f java/install-pom.xml validate"/>
            <arg value="-Dstaged=${staged}"/>
            <arg value="-Dmaven.repo.local=${maven.repo.local}" if:set="maven.repo.local"/>
        </exec>
        <echo message="Installed io.merapi:merapi, merapi-aparapi and merapi-spark, version ${version}."/>
    </target>

    <target name="test-maven" extensionOf="test-slow"
            description="Installs a clone of the project, and runs an outside Maven project against it">
        <exec executable="${basedir}/tests/maven/check" failonerror="true">
            <arg value="${version}"/>
            <env key="JAVA_HOME" file="${java.home}"/>
        </exec>
    </target>
</project>
