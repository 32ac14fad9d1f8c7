<?xml version="1.0" encoding="UTF-8"?>
<project name="spark" xmlns:if="ant:if" xmlns:unless="ant:unless">
    <!-- Serves as SPARK_HOME, from which a local cluster starts its executors. -->
    <property name="spark-home" location="${build}/spark"/>

    <path id="spark.classpath">
        <fileset dir="${spark-home}/jars" includes="*.jar" erroronmissingdir="false"/>
    </path>

    <!-- Starts a driver with what spark-submit would give it. SPARK_LOCAL_IP keeps all of its servers on loopback. -->
    <macrodef name="spark-driver">
        <attribute name="classname"/>
        <element name="settings" implicit="true"/>
        <sequential>
            <run-java classname="@{classname}">
                <classpath path="${dist}/merapi-spark.jar:${dist}/merapi-spark-samples.jar"/>
                <classpath refid="spark.classpath"/>
                <jvmarg value="--add-opens=java.base/java.lang.invoke=ALL-UNNAMED"/>
                <jvmarg value="--add-opens=java.base/java.nio=ALL-UNNAMED"/>
                <jvmarg value="--add-opens=java.base/java.util=ALL-UNNAMED"/>
                <jvmarg value="--add-opens=java.base/sun.nio.ch=ALL-UNNAMED"/>
                <jvmarg value="--add-opens=java.base/sun.security.action=ALL-UNNAMED"/>
                <jvmarg value="--add-opens=java.base/sun.util.calendar=ALL-UNNAMED"/>
                <sysproperty key="log4j2.configurationFile" file="samples/spark/log4j2.properties"/>
                <sysproperty key="spark.ui.enabled" value="false"/>
                <sysproperty key="spark.jars"
                             value="${dist}/merapi.jar,${dist}/merapi-spark.jar,${dist}/merapi-spark-samples.jar"/>
                <env key="JAVA_HOME" file="${java.home}"/>
                <env key="SPARK_HOME" file="${spark-home}"/>
                <env key="SPARK_SCALA_VERSION" value="2.13"/>
                <env key="SPARK_LOCAL_IP" value="127.0.0.1"/>
                <env key="SPARK_LOCAL_HOSTNAME" value="127.0.0.1"/>
                <settings/>
            </run-java>
        </sequential>
    </macrodef>

    <target name="-spark">
        <uptodate property="spark-is-fetched" targetfile="${spark-home}/fetched">
            <srcfiles dir="java/spark" includes="*pom.xml"/>
        </uptodate>
        <sequential unless:set="spark-is-fetched">
            <loadfile property="spark-version" srcfile="java/spark/pom.xml">
                <filterchain>
                    <striplinebreaks/>
                    <replaceregex pattern=".*spark-sql_2.13\S+\s+.version.([0-9.]+).*" replace="\1"/>
                </filterchain>
            </loadfile>
            <delete dir="${spark-home}"/>
            <exec executable="mvn" failonerror="true">
                <arg line="-B -q -f java/spark/fetch-pom.xml dependency:copy-dependencies"/>
                <arg value="-Dspark.version=${spark-version}"/>
                <arg value="-DoutputDirectory=${spark-home}/jars"/>
            </exec>
            <touch file="${spark-home}/fetched"/>
        </sequential>
    </target>

    <target name="spark-jar" depends="-jars, -spark"
            description="Builds merapi-spark.jar and the discovery script merapi-gpus in build/dist">
        <!-- Spark's jars name optional jars and annotations, which the path and classfile lints report. -->
        <compile-java sourcepath="java/spark/src" destdir="${build}/classes/spark" lint="all,-path,-classfile"
                      classpath="${build}/classes/core:${toString:spark.classpath}">
            <depends-on><fileset dir="${build}" includes="classes/core.sources spark/fetched"/></depends-on>
        </compile-java>
        <jar destfile="${dist}/merapi-spark.jar" basedir="${build}/classes/spark">
            <zipfileset file="java/spark/merapi-gpus" filemode="755"/>
            <metainf file="LICENSE"/>
            <manifest>
                <attribute name="Automatic-Module-Name" value="io.merapi.spark"/>
                <attribute name="Implementation-Title" value="Merapi for Spark"/>
                <attribute name="Implementation-Version" value="${version}"/>
            </manifest>
        </jar>
        <copy file="java/spark/merapi-gpus" todir="${dist}"/>
        <chmod file="${dist}/merapi-gpus" perm="755"/>
    </target>

    <target name="spark-javadoc" depends="spark-jar"
            description="Writes the Spark adapter's Javadoc to build/javadoc-spark; a warning is an error">
        <delete dir="${build}/javadoc-spark"/>
        <exec executable="${java.home}/bin/javadoc" failonerror="true">
            <arg line="-quiet -Werror -Xdoclint:all,-missing -encoding UTF-8 -notimestamp -J-XX:TieredStopAtLevel=1"/>
            <arg line="-sourcepath java/spark/src io.merapi.spark -classpath"/>
            <arg value="${dist}/merapi.jar:${toString:spark.classpath}"/>
            <arg value="-d"/>
            <arg file="${build}/javadoc-spark"/>
        </exec>
    </target>

    <target name="-spark-samples" depends="spark-jar">
        <compile-java sourcepath="samples/spark" destdir="${build}/classes/spark-samples" lint="all,-path,-classfile"
                      classpath="${dist}/merapi.jar:${dist}/merapi-spark.jar:${toString:spark.classpath}">
            <depends-on><file file="${build}/classes/spark.sources"/></depends-on>
        </compile-java>
        <jar destfile="${dist}/merapi-spark-samples.jar" basedir="${build}/classes/spark-samples"/>
    </target>

    <target name="spark-sample" depends="-spark-samples"
            description="Prices options from a Parquet file, and times plain Spark too: -Dargs='FILE [OUTPUT]'">
        <spark-driver classname="io.merapi.samples.spark.OptionPrices">
            <syspropertyset><propertyref prefix="spark."/></syspropertyset>
            <arg line="${args}"/>
        </spark-driver>
    </target>

    <target name="test-spark" extensionOf="test-slow" depends="-spark-samples, spark-javadoc, -test-drivers"
            description="Tests the Spark adapter on a cluster of two executors on loopback: -Dtest=Name">
        <property name="spark-tests" location="${build}/test-spark"/>
        <delete dir="${spark-tests}"/>
        <delete dir="${spark-home}/work"/>
        <mkdir dir="${spark-tests}/classes"/>
        <mkdir dir="${spark-tests}/tmp"/>
        <!-- The source path brings in the few helpers that these tests share with the others. -->
        <javac srcdir="tests/spark" sourcepath="tests/java" destdir="${spark-tests}/classes" release="17"
               encoding="UTF-8" debug="true" includeantruntime="false">
            <classpath path="${dist}/merapi.jar:${dist}/merapi-spark.jar:${dist}/merapi-spark-samples.jar"/>
            <classpath><path refid="spark.classpath"/><fileset refid="junit.jars"/></classpath>
            <compilerarg line="-Xlint:all,-path,-classfile -Werror -proc:none"/>
        </javac>
        <jar destfile="${spark-tests}/tests.jar" basedir="${spark-tests}/classes"/>
        <spark-driver classname="org.junit.platform.console.ConsoleLauncher">
            <classpath>
                <pathelement location="${spark-tests}/tests.jar"/>
                <fileset refid="junit.jars"/>
                <fileset dir="${junit.dir}" includes="junit-platform-console.jar junit-platform-reporting.jar picocli.jar"/>
            </classpath>
            <jvmarg line="-ea -Xmx1g -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Dmerapi.cache=off -Dmerapi.fallback=never"/>
            <sysproperty key="java.io.tmpdir" file="${spark-tests}/tmp"/>
            <sysproperty key="merapi.test.dist" file="${dist}"/>
            <sysproperty key="merapi.test.work" file="${spark-tests}"/>
            <!-- The tests fill this folder, and the workers' discovery script and executors inherit it. -->
            <env key="OCL_ICD_VENDORS" value="${spark-tests}/vendors/"/>
            <env key="POCL_CACHE_DIR" file="${build}/test/pocl-cache"/>
            <arg line="--select-package=io.merapi.spark --fail-if-no-tests --disable-banner --disable-ansi-colors"/>
            <arg value="--include-classname=.*${test}.*"/>
            <arg value="--config=junit.jupiter.execution.timeout.default=5m"/>
        </spark-driver>
    </target>
</project>
