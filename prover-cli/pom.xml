<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.kegver</groupId>
    <artifactId>kegver</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>prover-cli</artifactId>
  <name>KEGVER command</name>
  <description>The kegver command and its distribution archive.</description>

  <properties>
    <module.name>org.kegver.cli</module.name>
    <main.class>org.kegver.cli.internal.KegverMain</main.class>
    <dist.directory>${project.build.directory}/dist</dist.directory>
    <maven.build.timestamp.format>yyyy-MM-dd'T'HH:mm:ss.SSSZ</maven.build.timestamp.format>
    <argLine>-XX:+UseSerialGC</argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.kegver</groupId>
      <artifactId>kegver-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.kegver</groupId>
      <artifactId>kegver-evidence</artifactId>
    </dependency>
    <dependency>
      <groupId>org.kegver</groupId>
      <artifactId>kegver-client</artifactId>
    </dependency>
    <dependency>
      <groupId>org.kegver</groupId>
      <artifactId>protocols</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>${picocli.version}</version>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>${jackson.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <dependencies>
          <dependency>
            <groupId>info.picocli</groupId>
            <artifactId>picocli</artifactId>
            <version>${picocli.version}</version>
            <classifier>sources</classifier>
          </dependency>
        </dependencies>
        <executions>
          <!-- Lays out the bin/ and lib/ that ./kegver runs and that the archive holds. -->
          <execution>
            <id>stage</id>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <delete file="${dist.directory}.stamp"/>
                <delete dir="${dist.directory}"/>
                <copy todir="${dist.directory}/bin">
                  <fileset dir="${project.basedir}/src/main/dist/bin"/>
                </copy>
                <chmod file="${dist.directory}/bin/kegver" perm="755"/>
                <fixcrlf file="${dist.directory}/bin/kegver.bat" eol="crlf"/>
                <copy todir="${dist.directory}/lib" flatten="true">
                  <file file="${project.build.directory}/${project.build.finalName}.jar"/>
                  <fileset dir="${project.basedir}/src/main/dist/lib"/>
                  <restrict>
                    <path refid="maven.runtime.classpath"/>
                    <name name="*.jar"/>
                  </restrict>
                </copy>
                <!-- Checking this jar's signature at each start is slow, and keeps its classes out of the class archive. -->
                <property name="bcprov" value="${dist.directory}/lib/bcprov-jdk18on-${bouncycastle.version}"/>
                <!-- A jar holds local times, so this gives the same bytes in every time zone. -->
                <property name="ant.tstamp.now.iso" value="2026-01-01T00:00:00Z"/>
                <tstamp>
                  <format property="zone.offset" pattern="Z"/>
                </tstamp>
                <jar destfile="${bcprov}-unsigned.jar" modificationtime="2026-01-01T00:00:00.000${zone.offset}">
                  <zipfileset src="${bcprov}.jar" excludes="META-INF/*.SF META-INF/*.RSA META-INF/*.DSA"/>
                  <manifest>
                    <attribute name="Created-By" value="KEGVER's build"/>
                    <attribute name="Multi-Release" value="true"/>
                  </manifest>
                </jar>
                <delete file="${bcprov}.jar"/>
                <!-- Picocli is released as Java 5 bytecode, which the JVM verifies again at each start, even from the class archive. -->
                <property name="picocli" value="${dist.directory}/lib/picocli-${picocli.version}"/>
                <property name="picocli.work" value="${project.build.directory}/picocli-${picocli.version}"/>
                <unzip dest="${picocli.work}">
                  <restrict>
                    <path refid="maven.plugin.classpath"/>
                    <name name="*picocli-*-sources.jar"/>
                  </restrict>
                  <patternset includes="picocli/*.java" excludes="picocli/package-info.java"/>
                </unzip>
                <javac srcdir="${picocli.work}" release="17" encoding="UTF-8" debug="true" nowarn="true"
                       fork="true" executable="${java.home}/bin/javac" includeantruntime="false">
                  <compilerarg line="-XDstringConcat=inline -XDsuppressNotes"/>
                </javac>
                <jar destfile="${picocli}-recompiled.jar" basedir="${picocli.work}" includes="**/*.class"
                     modificationtime="2026-01-01T00:00:00.000${zone.offset}">
                  <manifest>
                    <attribute name="Created-By" value="KEGVER's build"/>
                  </manifest>
                </jar>
                <delete file="${picocli}.jar"/>
                <!-- It only makes the command start sooner, so a Java that cannot do it is no error. -->
                <exec executable="${dist.directory}/bin/kegver" osfamily="unix" inputstring="">
                  <env key="JAVA_HOME" value="${java.home}"/>
                  <arg value="warm-up"/>
                </exec>
                <!-- Dated to the start of the build, so that an edit made during it counts as newer. -->
                <touch file="${dist.directory}.stamp" datetime="${maven.build.timestamp}"
                       pattern="${maven.build.timestamp.format}"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- The test-jar does not exist when tests are not compiled, as under ./kegver. -->
    <profile>
      <id>fixtures</id>
      <activation>
        <property>
          <name>maven.test.skip</name>
          <value>!true</value>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>org.kegver</groupId>
          <artifactId>kegver-core</artifactId>
          <type>test-jar</type>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>com.fasterxml.jackson.core</groupId>
          <artifactId>jackson-databind</artifactId>
          <version>2.20.0</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>

    <!-- ./kegver needs no archive, and turns this off with -Dkegver.quick. -->
    <profile>
      <id>archive</id>
      <activation>
        <property>
          <name>!kegver.quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-antrun-plugin</artifactId>
            <executions>
              <execution>
                <id>completion</id>
                <phase>package</phase>
                <goals>
                  <goal>run</goal>
                </goals>
                <configuration>
                  <target>
                    <java classname="${main.class}" classpathref="maven.runtime.classpath"
                          fork="true" failonerror="true" logError="true" inputstring=""
                          output="${project.build.directory}/kegver.bash">
                      <jvmarg value="-Xlog:disable"/>
                      <arg value="completion"/>
                    </java>
                    <!-- The archive has no sources, so its manual shows links to them as plain text. -->
                    <delete dir="${project.build.directory}/manual"/>
                    <copy todir="${project.build.directory}/manual">
                      <fileset dir="${project.basedir}/.." includes="LICENSE *.md docs/**"/>
                      <fileset dir="${project.basedir}/../web/src/main/resources" includes="openapi.json"/>
                    </copy>
                    <replace dir="${project.build.directory}/manual" includes="**/*.md" encoding="UTF-8"
                             token="/web/src/main/resources/openapi.json)" value="/openapi.json)"/>
                    <replaceregexp match="\[([^\]]*)\]\((\.\./)*(examples|[a-z-]+/src)/[^)]*\)" replace="\1"
                                   flags="g" encoding="UTF-8">
                      <fileset dir="${project.build.directory}/manual" includes="**/*.md"/>
                    </replaceregexp>
                  </target>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-assembly-plugin</artifactId>
            <executions>
              <execution>
                <id>archive</id>
                <phase>package</phase>
                <goals>
                  <goal>single</goal>
                </goals>
                <configuration>
                  <descriptors>
                    <descriptor>src/assembly/dist.xml</descriptor>
                  </descriptors>
                  <finalName>kegver-${project.version}</finalName>
                  <appendAssemblyId>false</appendAssemblyId>
                  <attach>false</attach>
                  <tarLongFileMode>posix</tarLongFileMode>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <profile>
      <id>release</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-antrun-plugin</artifactId>
            <executions>
              <!-- After the phase `package`, which makes the full archive that these start from. -->
              <execution>
                <id>packages</id>
                <phase>pre-integration-test</phase>
                <goals>
                  <goal>run</goal>
                </goals>
                <configuration>
                  <target>
                    <ant antfile="src/packages/build.xml" dir="${project.basedir}" inheritAll="false">
                      <property name="version" value="${project.version}"/>
                    </ant>
                  </target>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
