<?xml version="1.0" encoding="UTF-8"?>
<!-- The packages of `mvn verify -Prelease`. Maven gives the version, and has filled target/dist. -->
<project default="packages" basedir="../..">
  <property name="root" location=".."/>
  <property name="work" location="target/packages"/>
  <property name="client" location="${work}/kegver-client-${version}"/>
  <condition property="system" value="windows"><os family="windows"/></condition>
  <condition property="system" value="macos"><os family="mac"/></condition>
  <condition property="system" value="linux" else="${os.name}"><os name="Linux"/></condition>
  <condition property="processor" value="x64" else="${os.arch}">
    <or><os arch="amd64"/><os arch="x86_64"/></or>
  </condition>
  <property name="archive" location="target/kegver-client-${version}-${system}-${processor}"/>
  <available property="debian" file="/etc/debian_version"/>

  <macrodef name="run">
    <attribute name="program"/>
    <element name="arguments" implicit="true"/>
    <sequential>
      <exec executable="@{program}" dir="${work}" failonerror="true" inputstring="">
        <arguments/>
      </exec>
    </sequential>
  </macrodef>

  <target name="runtime">
    <delete dir="${work}"/>
    <!-- All but gRPC and its libraries, which only shared keys and offloading need. -->
    <copy todir="${work}/jars">
      <fileset dir="target/dist/lib"
               includes="kegver-* ca-plugin-* protocols-* prover-cli-* bcprov-* jackson-* jna-* methanol-* picocli-*"/>
    </copy>
    <unzip dest="${work}/module">
      <fileset dir="${work}/jars"/>
      <patternset excludes="META-INF/** OSGI-OPT/** module-info.class org/kegver/ca/ejbca/**"/>
    </unzip>
    <run program="${java.home}/bin/javac">
      <arg line="-d module --module-version ${version} --patch-module org.kegver.cli=module"/>
      <arg file="src/packages/client/module-info.java"/>
    </run>
    <!-- The runtime's own compression would slow every start, and make the archive larger. -->
    <run program="${java.home}/bin/jlink">
      <arg line="--module-path module --add-modules org.kegver.cli"/>
      <arg line="--no-header-files --no-man-pages --output"/>
      <arg file="${client}/runtime"/>
    </run>
    <run program="${client}/runtime/bin/java">
      <arg value="-Djava.io.tmpdir=${work}"/>
      <env key="TMPDIR" file="${work}"/>
      <arg line="-XX:DumpLoadedClassList=classes org.kegver.cli.internal.WarmUp"/>
      <redirector output="${work}/warm-up.log"/>
    </run>
    <!-- Java 17 archives objects, and so the module graph, only under this collector. -->
    <run program="${client}/runtime/bin/java">
      <arg line="-Xshare:dump -XX:+UseG1GC -XX:SharedClassListFile=classes"/>
      <redirector output="${work}/dump.log"/>
    </run>
  </target>

  <target name="client" depends="runtime">
    <copy todir="${client}">
      <fileset dir="target/dist" includes="bin/* lib/short-run.options"/>
      <fileset dir="${root}" includes="LICENSE"/>
      <fileset dir="src/packages/client" includes="README.md"/>
    </copy>
    <copy file="target/kegver.bash" todir="${client}/completion"/>
    <copy file="${root}/web/src/main/resources/openapi.json" todir="${client}"/>
    <concat destfile="${client}/THIRD-PARTY.txt" encoding="UTF-8" fixlastline="true" eol="lf">
      <restrict>
        <archives><zips><sort><fileset dir="${work}/jars"/></sort></zips></archives>
        <name regex="^META-INF/[^/]*(LICENSE|NOTICE)[^/]*$"/>
      </restrict>
    </concat>
    <run program="${java.home}/bin/java">
      <arg line="-cp jars/*"/>
      <arg file="src/packages/BillOfMaterials.java"/>
      <arg file="${root}/target/kegver-${version}.cdx.json"/>
      <arg file="${archive}.cdx.json"/>
      <arg line="kegver-client jars runtime"/>
    </run>
    <tar destfile="${archive}.tar.gz" compression="gzip" longfile="posix">
      <tarfileset dir="${work}" includes="kegver-client-${version}/**"
                  excludes="*/bin/* */runtime/bin/* */runtime/lib/jspawnhelper"/>
      <tarfileset dir="${work}" includes="*/bin/* */runtime/bin/* */runtime/lib/jspawnhelper"
                  filemode="755"/>
    </tar>
  </target>

  <!-- These are made of the build machine's own Debian packages, and by its dpkg. -->
  <target name="packages" depends="client" if="debian">
    <run program="bash">
      <env key="JAVA_HOME" value="${java.home}"/>
      <arg file="src/packages/debian.bash"/>
      <arg value="${version}"/>
      <arg file="${archive}"/>
    </run>
  </target>
</project>
