<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout belongs to google-java-format, so nothing here is about white space or line length. -->
<module name="Checker">
  <property name="charset" value="UTF-8"/>

  <module name="FileLength">
    <property name="max" value="400"/>
  </module>
  <!-- The package-info.java is where @NullMarked goes. -->
  <module name="JavadocPackage"/>

  <module name="SuppressionSingleFilter">
    <property name="files" value="[\\/]src[\\/]test[\\/]"/>
    <property name="checks" value="JavadocPackage|MissingJavadocType"/>
  </module>
  <!-- An exception is written in place, as @SuppressWarnings("checkstyle:MethodLength"). -->
  <module name="SuppressWarningsFilter"/>

  <module name="TreeWalker">
    <module name="SuppressWarningsHolder"/>

    <!-- Imports -->
    <module name="AvoidStarImport"/>
    <module name="IllegalImport"/>
    <module name="RedundantImport"/>
    <module name="UnusedImports"/>

    <!-- Likely mistakes -->
    <module name="CovariantEquals"/>
    <module name="DefaultComesLast"/>
    <module name="EmptyCatchBlock"/>
    <module name="EmptyStatement"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="NeedBraces"/>
    <module name="NoFinalizer"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="SimplifyBooleanReturn"/>
    <module name="StringLiteralEquality"/>
    <module name="UnusedLocalVariable"/>

    <!-- Shape -->
    <module name="ArrayTypeStyle"/>
    <module name="MethodLength">
      <property name="max" value="80"/>
    </module>
    <module name="ModifierOrder"/>
    <module name="MultipleVariableDeclarations"/>
    <module name="OneTopLevelClass"/>
    <module name="OuterTypeFilename"/>
    <module name="UpperEll"/>

    <!-- Names. A variable may be a letter of a formula, such as n, N, C1 or Cp. -->
    <module name="ConstantName"/>
    <module name="MethodName"/>
    <module name="PackageName">
      <property name="format" value="^org\.(kegver|cesecore)(\.[a-z][a-z0-9]*)*$"/>
    </module>
    <module name="TypeName"/>
    <module name="LambdaParameterName">
      <property name="format" value="^([a-z][a-zA-Z0-9]*|[A-Z][a-z0-9]?)$"/>
    </module>
    <module name="LocalFinalVariableName">
      <property name="format" value="^([a-z][a-zA-Z0-9]*|[A-Z][a-z0-9]?)$"/>
    </module>
    <module name="LocalVariableName">
      <property name="format" value="^([a-z][a-zA-Z0-9]*|[A-Z][a-z0-9]?)$"/>
    </module>
    <module name="MemberName">
      <property name="format" value="^([a-z][a-zA-Z0-9]*|[A-Z][a-z0-9]?)$"/>
    </module>
    <module name="ParameterName">
      <property name="format" value="^([a-z][a-zA-Z0-9]*|[A-Z][a-z0-9]?)$"/>
    </module>
    <module name="RecordComponentName">
      <property name="format" value="^([a-z][a-zA-Z0-9]*|[A-Z][a-z0-9]?)$"/>
    </module>

    <!-- Javadoc -->
    <module name="InvalidJavadocPosition"/>
    <module name="MissingJavadocType"/>
  </module>
</module>
