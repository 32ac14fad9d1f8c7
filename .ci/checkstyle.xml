<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
        "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Code that breaks a rule on purpose says so: @SuppressWarnings("checkstyle:RuleName"). -->
<module name="Checker">
    <property name="charset" value="UTF-8"/>
    <module name="SuppressWarningsFilter"/>
    <module name="SuppressionSingleFilter">
        <property name="checks" value="MissingJavadoc(Type|Method)|JavadocVariable"/>
        <property name="files" value="^(?!.*java/(core/src/io/merapi|spark/src/io/merapi/spark)/[^/]+$)"/>
    </module>
    <!-- Aparapi's API puts some 250 members in this class. -->
    <module name="SuppressionSingleFilter">
        <property name="checks" value="FileLength"/>
        <property name="files" value="com/aparapi/Kernel\.java$"/>
    </module>
    <module name="FileTabCharacter"/>
    <module name="NewlineAtEndOfFile"/>
    <module name="FileLength"><property name="max" value="700"/></module>
    <module name="LineLength"><property name="max" value="120"/></module>
    <module name="RegexpSingleline">
        <property name="format" value="\s+$"/>
        <property name="message" value="Trailing space."/>
    </module>

    <module name="TreeWalker">
        <module name="SuppressWarningsHolder"/>

        <module name="AvoidStarImport"/>
        <module name="RedundantImport"/>
        <module name="UnusedImports"/>
        <module name="IllegalImport"/>

        <module name="PackageName"/>
        <module name="TypeName"/>
        <module name="MethodName"/>
        <module name="MemberName"/>
        <module name="ConstantName"/>
        <module name="ParameterName"/>
        <module name="LocalVariableName"/>
        <module name="OuterTypeFilename"/>

        <module name="NeedBraces"/>
        <module name="LeftCurly"/>
        <module name="RightCurly"/>
        <module name="OneStatementPerLine"/>
        <module name="ModifierOrder"/>
        <module name="ArrayTypeStyle"/>
        <module name="UpperEll"/>
        <module name="GenericWhitespace"/>
        <module name="MethodParamPad"/>
        <module name="ParenPad"/>
        <module name="WhitespaceAfter"/>
        <module name="WhitespaceAround">
            <property name="allowEmptyConstructors" value="true"/>
            <property name="allowEmptyLambdas" value="true"/>
            <property name="allowEmptyMethods" value="true"/>
            <property name="allowEmptyTypes" value="true"/>
        </module>

        <module name="CovariantEquals"/>
        <module name="EqualsHashCode"/>
        <module name="EmptyCatchBlock"/>
        <module name="EmptyStatement"/>
        <module name="FallThrough"/>
        <module name="MissingOverride"/>
        <module name="NoFinalizer"/>
        <module name="SimplifyBooleanExpression"/>
        <module name="SimplifyBooleanReturn"/>
        <module name="StringLiteralEquality"/>
        <module name="UnusedLocalVariable"/>
        <module name="MethodLength"><property name="max" value="80"/></module>
        <module name="TodoComment"><property name="format" value="\b(TODO|FIXME)\b"/></module>

        <module name="InvalidJavadocPosition"/>
        <module name="JavadocVariable"><property name="accessModifiers" value="public, protected"/></module>
        <module name="MissingJavadocType"><property name="scope" value="protected"/></module>
        <module name="MissingJavadocMethod"><property name="scope" value="protected"/></module>
    </module>
</module>
