<?xml version="1.0" encoding="UTF-8"?>
<project name="release" xmlns:if="ant:if" xmlns:unless="ant:unless">
    <property name="release" location="${build}/release"/>
    <property name="oldest.glibc" value="2.28"/>
    <property name="fetched.sysroots" location="${build}/conda/sysroots"/>
    <property name="zig" location="${build}/conda/zig"/>
    <property environment="env"/>

    <property name="cross.flags"
              value="-std=c11 ${c.warnings} ${c.optimization} -ffp-contract=off -Ijni -isystem '${build}/include'"/>
    <property name="cross.posix" value="-pthread -fPIC -fvisibility=hidden -fstack-protector-strong"/>

    <condition property="linux-x86_64.cc" value="${cc}" else="x86_64-linux-gnu-gcc">
        <equals arg1="${native.os}-${native.arch}" arg2="linux-x86_64"/>
    </condition>
    <condition property="linux-aarch64.cc" value="${cc}" else="aarch64-linux-gnu-gcc">
        <equals arg1="${native.os}-${native.arch}" arg2="linux-aarch64"/>
    </condition>
    <property name="windows-x86_64.cc" value="x86_64-w64-mingw32-gcc"/>
    <property name="windows.flags"
              value="${cross.flags} -D_WIN32_WINNT=0x0A00 -D__USE_MINGW_ANSI_STDIO=1 -DJNIEXPORT=__declspec(dllexport)"/>

    <!-- A cross compiler must see these headers, but not this machine's C library beside them. This JDK's jni_md.h
         gives types of the right size on every 64-bit system. -->
    <target name="-cross-headers" depends="-tasks">
        <copy todir="${build}/include" quiet="true">
            <fileset dir="${opencl.headers}" includes="CL/*.h"/>
            <fileset dir="${java.home}/include" includes="*.h"/>
            <fileset dir="${jdk.includes}" includes="jni_md.h"/>
        </copy>
    </target>

    <!-- Builds one platform's library and cltest. -->
    <macrodef name="cross-build">
        <attribute name="system"/>
        <attribute name="arch"/>
        <attribute name="compiler" default="${@{system}-@{arch}.cc}"/>
        <attribute name="flags"/>
        <attribute name="link" default=""/>
        <attribute name="into" default="${release}"/>
        <attribute name="cltest" default="cltest"/>
        <sequential>
            <c compiler="@{compiler}" flags="@{flags}" objects="${build}/c/@{system}-@{arch}"
               output="@{into}/libraries/@{system}-@{arch}/${@{system}.library}" link="${@{system}.shared} @{link}">
                <fileset dir="jni" includes="**/*.c" excludes="tools/**,${@{system}.excludes}"/>
            </c>
            <c compiler="@{compiler}" flags="@{flags}" objects="${build}/c/@{system}-@{arch}"
               output="@{into}/tools/@{system}-@{arch}/@{cltest}" link="@{link}">
                <fileset dir="jni" includes="base/**/*.c runtime/**/*.c tools/cltest/**/*.c"
                         excludes="${@{system}.excludes}"/>
            </c>
        </sequential>
    </macrodef>

    <macrodef name="linux-build">
        <attribute name="arch"/>
        <attribute name="flags" default=""/>
        <sequential>
            <exec executable="${basedir}/ant/conda-forge" failonerror="true" unless:set="sysroot.@{arch}">
                <arg file="${fetched.sysroots}"/>
                <arg line="sysroot_linux-64=${oldest.glibc} sysroot_linux-aarch64=${oldest.glibc}"/>
            </exec>
            <condition property="@{arch}.root" value="${sysroot.@{arch}}"
                       else="${fetched.sysroots}/@{arch}-conda-linux-gnu/sysroot">
                <isset property="sysroot.@{arch}"/>
            </condition>
            <!-- Debian's compilers look in folders of their own before the sysroot's. -->
            <cross-build system="linux" arch="@{arch}"
                         flags="${cross.flags} ${cross.posix} @{flags} '--sysroot=${@{arch}.root}' -isystem '${@{arch}.root}/usr/include'"
                         link="'-B${@{arch}.root}/usr/lib64' '-L${@{arch}.root}/usr/lib64' -Wl,-z,defs ${c.libraries}"/>
            <exec executable="${basedir}/ant/check-glibc" failonerror="true">
                <arg value="${oldest.glibc}"/>
                <arg file="${release}/libraries/linux-@{arch}/${linux.library}"/>
                <arg file="${release}/tools/linux-@{arch}/cltest"/>
            </exec>
        </sequential>
    </macrodef>

    <macrodef name="windows-build">
        <sequential>
            <cross-build system="windows" arch="x86_64" flags="${windows.flags}" link="-static" cltest="cltest.exe"/>
        </sequential>
    </macrodef>

    <macrodef name="if-compiler">
        <attribute name="platform"/>
        <element name="build" implicit="true"/>
        <sequential>
            <local name="found"/>
            <condition property="found">
                <or>
                    <available file="${@{platform}.cc}" filepath="${env.PATH}"/>
                    <available file="${@{platform}.cc}"/>
                </or>
            </condition>
            <sequential if:set="found"><build/></sequential>
            <sequential unless:set="found">
                <delete dir="${release}/libraries/@{platform}"/>
                <delete dir="${release}/tools/@{platform}"/>
                <echo message="${@{platform}.cc} is not installed, so @{platform} is not built."/>
            </sequential>
        </sequential>
    </macrodef>

    <target name="windows" depends="-cross-headers" description="Builds the library and cltest for Windows with MinGW">
        <windows-build/>
    </target>

    <!-- Not for a release, since nothing here can run them. -->
    <target name="macos" depends="-cross-headers" description="Compiles the library and cltest for macOS with Zig">
        <exec executable="${basedir}/ant/conda-forge" failonerror="true">
            <arg file="${zig}"/>
            <arg value="zig=0.13.0"/>
        </exec>
        <echo file="${zig}/cc">#!/bin/sh&#10;exec "$(dirname "$0")/bin/zig" cc "$@"&#10;</echo>
        <chmod file="${zig}/cc" perm="a+x"/>
        <cross-build system="macos" arch="aarch64" compiler="${zig}/cc" into="${build}/macos"
                     flags="-target aarch64-macos.11.0 ${cross.flags} ${cross.posix}"/>
        <cross-build system="macos" arch="x86_64" compiler="${zig}/cc" into="${build}/macos"
                     flags="-target x86_64-macos.11.0 ${cross.flags} ${cross.posix}"/>
    </target>

    <!-- From here on, the targets of this run pack these libraries instead of this machine's own. -->
    <target name="-release-libraries" depends="-cross-headers">
        <mkdir dir="${release}/libraries"/>
        <if-compiler platform="linux-x86_64"><linux-build arch="x86_64" flags="${c.clearing}"/></if-compiler>
        <if-compiler platform="linux-aarch64"><linux-build arch="aarch64"/></if-compiler>
        <if-compiler platform="windows-x86_64"><windows-build/></if-compiler>
        <resources id="native.libraries">
            <fileset dir="${release}/libraries" includes="*/*.so */*.dll"/>
            <fileset dir="native-libs" includes="macos-*/*.dylib"/>
        </resources>
        <condition property="released"><equals arg1="${native.os}" arg2="linux"/></condition>
        <delete file="${dist}/merapi.jar" quiet="true"/>
    </target>

    <target name="release" depends="-release-libraries, -jars, -aparapi-jars"
            description="Builds merapi.jar with a library for each platform whose compiler is installed">
        <pathconvert property="release.platforms" refid="native.libraries" pathsep=", ">
            <regexpmapper from="([^/]*)/[^/]*$" to="\1"/>
        </pathconvert>
        <echo message="${dist}/merapi.jar has libraries for ${release.platforms}. Each cltest is in ${release}/tools."/>
    </target>
</project>
