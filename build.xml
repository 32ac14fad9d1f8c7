<?xml version="1.0" encoding="UTF-8"?>
<project name="merapi" default="jar" xmlns:if="ant:if" xmlns:unless="ant:unless">
    <description>Merapi runs ordinary Java on a GPU. ./antw installs what this build needs, then runs it.</description>

    <property name="version" value="0.1.0"/>
    <property name="build" location="build"/>
    <property name="dist" location="${build}/dist"/>
    <property name="cc" value="cc"/>
    <property name="junit.dir" location="/usr/share/java"/>

    <condition property="native.arch" value="x86_64" else="${os.arch}">
        <os arch="amd64"/>
    </condition>
    <condition property="native.os" value="macos" else="linux">
        <os family="mac"/>
    </condition>

    <!-- For each system: the folders of C that are not for it, and its library's name and flags for linking. -->
    <property name="linux.excludes" value="**/macos/**,**/windows/**"/>
    <property name="linux.library" value="libmerapi.so"/>
    <property name="linux.shared" value="-shared -Wl,-z,nodelete,-z,relro,-z,noexecstack"/>
    <property name="macos.excludes" value="**/linux/**,**/windows/**"/>
    <property name="macos.library" value="libmerapi.dylib"/>
    <!-- macOS never unloads a library that has thread-local variables, as this one does. -->
    <property name="macos.shared" value="-dynamiclib"/>
    <property name="windows.excludes" value="**/linux/**,**/macos/**,**/posix/**"/>
    <property name="windows.library" value="merapi.dll"/>
    <property name="windows.shared" value="-shared"/>

    <macrodef name="host-is">
        <attribute name="system"/>
        <sequential>
            <property name="c.excludes" value="${@{system}.excludes}"/>
            <property name="c.shared" value="${@{system}.shared}"/>
            <property name="native.library" location="native-libs/@{system}-${native.arch}/${@{system}.library}"/>
        </sequential>
    </macrodef>
    <host-is system="${native.os}"/>

    <condition property="opencl.headers" value="/opt/homebrew/opt/opencl-headers/include">
        <available file="/opt/homebrew/opt/opencl-headers/include"/>
    </condition>
    <condition property="opencl.headers" value="/usr/local/opt/opencl-headers/include" else="/usr/include">
        <available file="/usr/local/opt/opencl-headers/include"/>
    </condition>
    <condition property="opencl.includes" value="" else="-isystem '${opencl.headers}'">
        <equals arg1="${opencl.headers}" arg2="/usr/include"/>
    </condition>
    <condition property="jdk.includes" value="${java.home}/include/darwin" else="${java.home}/include/linux">
        <os family="mac"/>
    </condition>
    <!-- Clang would fuse a product and a sum, where the compiler folds constants as Java does. -->
    <condition property="c.exact" value="-ffp-contract=off" else="">
        <os family="mac"/>
    </condition>
    <property name="c.includes" value="-Ijni '-I${java.home}/include' '-I${jdk.includes}' ${opencl.includes}"/>
    <property name="c.warnings" value="-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror"/>
    <property name="c.flags" value="-std=c11 -pthread ${c.warnings} ${c.includes} ${c.exact}"/>
    <property name="c.optimization" value="-O2"/>
    <!-- GCC for x86 clears a struct with an instruction that is slow to start, and a launch clears dozens. -->
    <property name="c.clearing.flag" value="-mstringop-strategy=libcall"/>
    <exec executable="${cc}" resultproperty="c.clearing.status" outputproperty="c.clearing.output"
          failifexecutionfails="false">
        <arg line="${c.clearing.flag} -Werror -fsyntax-only -x c /dev/null"/>
    </exec>
    <condition property="c.clearing" value="${c.clearing.flag}" else="">
        <equals arg1="${c.clearing.status}" arg2="0"/>
    </condition>
    <property name="c.release"
              value="${c.flags} ${c.optimization} ${c.clearing} -fPIC -fvisibility=hidden -fstack-protector-strong"/>
    <property name="c.sanitized"
              value="${c.flags} -Itests/c -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all"/>
    <property name="c.libraries" value="-ldl -lm"/>

    <fileset id="c.base" dir="jni/base" includes="**/*.c" excludes="${c.excludes}"/>
    <fileset id="c.compiler" dir="jni/compiler" includes="**/*.c"/>
    <fileset id="c.runtime" dir="jni/runtime" includes="**/*.c" excludes="${c.excludes}"/>

    <fileset id="native.libraries" dir="native-libs" includes="*/*"/>

    <fileset id="junit.jars" dir="${junit.dir}">
        <include name="junit-jupiter-api.jar"/>
        <include name="junit-jupiter-engine.jar"/>
        <include name="junit-jupiter-params.jar"/>
        <include name="junit-platform-commons.jar"/>
        <include name="junit-platform-engine.jar"/>
        <include name="junit-platform-launcher.jar"/>
        <include name="apiguardian-api.jar"/>
        <include name="opentest4j.jar"/>
        <include name="univocity-parsers.jar"/>
    </fileset>

    <path id="samples.classpath">
        <pathelement location="${dist}/merapi.jar"/>
        <pathelement location="${dist}/merapi-samples.jar"/>
    </path>

    <!-- Recompiles a whole tree when any of it or of its class path has changed: javac's own check by file misses
         callers of a changed class and keeps the classes of a deleted one. -->
    <macrodef name="compile-java">
        <attribute name="destdir"/>
        <attribute name="sourcepath"/>
        <attribute name="classpath" default=""/>
        <attribute name="lint" default="all"/>
        <element name="depends-on" optional="true"/>
        <sequential>
            <local name="list"/>
            <local name="previous"/>
            <local name="current"/>
            <fileset id="java.sources" dir="@{sourcepath}" includes="**/*.java"/>
            <pathconvert property="list" refid="java.sources"/>
            <loadfile property="previous" srcfile="@{destdir}.sources" quiet="true"/>
            <condition property="current">
                <and>
                    <equals arg1="${previous}" arg2="${java.home} ${list}"/>
                    <uptodate targetfile="@{destdir}.sources">
                        <srcresources>
                            <resources refid="java.sources"/>
                            <depends-on/>
                        </srcresources>
                    </uptodate>
                </and>
            </condition>
            <sequential unless:set="current">
                <delete dir="@{destdir}" file="@{destdir}.sources" quiet="true"/>
                <mkdir dir="@{destdir}"/>
                <javac srcdir="@{sourcepath}" destdir="@{destdir}" classpath="@{classpath}" release="17"
                       encoding="UTF-8" debug="true" includeantruntime="false" createMissingPackageInfoClass="false">
                    <compilerarg line="-Xlint:@{lint} -Werror -proc:none"/>
                </javac>
                <echo file="@{destdir}.sources" message="${java.home} ${list}"/>
            </sequential>
        </sequential>
    </macrodef>

    <target name="-tasks">
        <mkdir dir="${build}/ant"/>
        <javac srcdir="ant/src" destdir="${build}/ant" release="17" includeantruntime="true">
            <compilerarg line="-Xlint:all,-path -Werror -proc:none"/>
        </javac>
        <taskdef name="c" classname="io.merapi.build.CBuild" classpath="${build}/ant"/>
    </target>

    <target name="native" depends="-tasks" unless="released" description="Builds the native library">
        <c compiler="${cc}" flags="${c.release}" objects="${build}/c/release" output="${native.library}"
           link="${c.shared} ${c.libraries}">
            <fileset dir="jni" includes="**/*.c" excludes="tools/**,${c.excludes}"/>
        </c>
    </target>

    <target name="-cltest" depends="-tasks">
        <available property="has.cltest" file="jni/tools/cltest"/>
        <c compiler="${cc}" flags="${c.release}" objects="${build}/c/release" output="${dist}/cltest"
           link="${c.libraries}" if:set="has.cltest">
            <fileset refid="c.base"/>
            <fileset refid="c.runtime"/>
            <fileset dir="jni/tools/cltest" includes="**/*.c" excludes="${c.excludes}"/>
        </c>
    </target>

    <target name="-merapic" depends="-tasks">
        <condition property="has.merapic">
            <and><available file="jni/tools/merapic"/><resourcecount refid="c.compiler" when="greater" count="0"/></and>
        </condition>
        <c compiler="${cc}" flags="${c.release}" objects="${build}/c/release" output="${dist}/merapic"
           link="-lz ${c.libraries}" if:set="has.merapic">
            <fileset refid="c.base"/>
            <fileset refid="c.compiler"/>
            <fileset dir="jni/tools/merapic" includes="**/*.c"/>
        </c>
    </target>

    <target name="-jars" depends="native">
        <compile-java sourcepath="java/core/src" destdir="${build}/classes/core"/>
        <compile-java sourcepath="samples/src" destdir="${build}/classes/samples" classpath="${build}/classes/core">
            <depends-on><file file="${build}/classes/core.sources"/></depends-on>
        </compile-java>
        <jar destfile="${dist}/merapi.jar">
            <fileset dir="${build}/classes/core"/>
            <fileset dir="${build}/classes/samples" includes="io/merapi/samples/info/**"/>
            <mappedresources>
                <resources refid="native.libraries"/>
                <globmapper from="*" to="io/merapi/native/*"/>
            </mappedresources>
            <metainf file="LICENSE"/>
            <manifest>
                <attribute name="Main-Class" value="io.merapi.samples.info.Info"/>
                <attribute name="Enable-Native-Access" value="ALL-UNNAMED"/>
                <attribute name="Implementation-Title" value="Merapi"/>
                <attribute name="Implementation-Version" value="${version}"/>
            </manifest>
        </jar>
        <jar destfile="${dist}/merapi-samples.jar" basedir="${build}/classes/samples"
             excludes="io/merapi/samples/info/**"/>
    </target>

    <target name="jar" depends="-jars, -aparapi-jars, -cltest, -merapic"
            description="Builds merapi.jar, the Aparapi adapters, merapi-samples.jar, cltest and merapic in build/dist"/>

    <target name="cltest" depends="-cltest" description="Checks each OpenCL device, without Java">
        <exec executable="${dist}/cltest" failonerror="true"/>
    </target>

    <target name="lint" description="Runs clang-format, clang-tidy, Checkstyle and ShellCheck on all code">
        <exec executable="${basedir}/.ci/lint" failonerror="true"/>
    </target>

    <target name="clean" description="Deletes everything that was built">
        <delete dir="${build}"/>
        <delete includeemptydirs="true">
            <fileset dir="native-libs" includes="*/**" excludes="README.md" erroronmissingdir="false"/>
        </delete>
    </target>

    <import>
        <fileset dir="ant" includes="*.xml"/>
    </import>
</project>
