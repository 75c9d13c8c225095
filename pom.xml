<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>org.kegver</groupId>
  <artifactId>kegver</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>

  <name>KEGVER</name>
  <description>Key generation with verifiable randomness.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <modules>
    <module>kegver-core</module>
    <module>kegver-openssl</module>
    <module>ca-plugin</module>
    <module>kegver-evidence</module>
    <module>kegver-client</module>
    <module>protocols</module>
    <module>web</module>
    <module>prover-cli</module>
    <module>tests</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.reporting.outputEncoding>UTF-8</project.reporting.outputEncoding>
    <project.build.outputTimestamp>2026-01-01T00:00:00Z</project.build.outputTimestamp>
    <!-- So that -Dtest=Name works from the root, where most modules lack that test. -->
    <surefire.failIfNoSpecifiedTests>false</surefire.failIfNoSpecifiedTests>

    <!-- The tag of the tests that the everyday run leaves to the profile `slow`. -->
    <left.out>slow</left.out>

    <test.forks>2</test.forks>
    <!-- Most tests are too short for the optimising compiler to pay. Big integers need it. -->
    <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>

    <!-- The libraries turn this off, and so get sources and Javadoc in a release. -->
    <not.a.library>true</not.a.library>

    <!-- To try the version that a CA ships: mvn verify -Dbouncycastle.version=1.78.1 -->
    <bouncycastle.version>1.87</bouncycastle.version>
    <bucket4j.version>8.21.0</bucket4j.version>
    <grpc.version>1.85.1</grpc.version>
    <!-- The versions that Spring Boot names, so that the command and the service share them. -->
    <jackson.version>3.1.8</jackson.version>
    <jackson-annotations.version>2.21</jackson-annotations.version>
    <jna.version>5.19.1</jna.version>
    <jspecify.version>1.0.1</jspecify.version>
    <methanol.version>1.9.0</methanol.version>
    <picocli.version>4.7.7</picocli.version>
    <spring-boot.version>4.2.0</spring-boot.version>

    <archunit.version>1.5.1</archunit.version>
    <assertj.version>3.27.7</assertj.version>
    <!-- jqwik 1.9 is built for JUnit Platform 1, which means JUnit 5. -->
    <jqwik.version>1.9.3</jqwik.version>
    <junit.version>5.14.5</junit.version>
    <playwright.version>1.64.0</playwright.version>
    <jazzer.version>0.30.0</jazzer.version>
    <pitest-junit5.version>1.2.3</pitest-junit5.version>
    <jmh.version>1.37</jmh.version>
    <slf4j.version>2.0.17</slf4j.version>

    <!-- These three are the last releases that run on Java 17. -->
    <checkstyle.version>12.3.1</checkstyle.version>
    <error-prone.version>2.42.0</error-prone.version>
    <google-java-format.version>1.28.0</google-java-format.version>
    <nullaway.version>0.14.4</nullaway.version>

    <!-- Every plugin must run on Maven 3.8.7, which Debian 12 ships. -->
    <antrun-plugin.version>3.2.0</antrun-plugin.version>
    <assembly-plugin.version>3.8.0</assembly-plugin.version>
    <build-helper-plugin.version>3.6.1</build-helper-plugin.version>
    <checkstyle-plugin.version>3.6.0</checkstyle-plugin.version>
    <clean-plugin.version>3.5.0</clean-plugin.version>
    <compiler-plugin.version>3.16.0</compiler-plugin.version>
    <cyclonedx-plugin.version>2.9.3</cyclonedx-plugin.version>
    <install-plugin.version>3.2.0</install-plugin.version>
    <jar-plugin.version>3.5.1</jar-plugin.version>
    <javadoc-plugin.version>3.12.0</javadoc-plugin.version>
    <pitest-plugin.version>1.30.2</pitest-plugin.version>
    <resources-plugin.version>3.5.0</resources-plugin.version>
    <shade-plugin.version>3.6.2</shade-plugin.version>
    <source-plugin.version>3.4.0</source-plugin.version>
    <spotless-plugin.version>3.11.0</spotless-plugin.version>
    <surefire-plugin.version>3.6.1</surefire-plugin.version>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.kegver</groupId>
        <artifactId>kegver-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.kegver</groupId>
        <artifactId>kegver-core</artifactId>
        <version>${project.version}</version>
        <type>test-jar</type>
        <scope>test</scope>
      </dependency>
      <dependency>
        <groupId>org.kegver</groupId>
        <artifactId>ca-plugin</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.kegver</groupId>
        <artifactId>kegver-openssl</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.kegver</groupId>
        <artifactId>kegver-evidence</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.kegver</groupId>
        <artifactId>kegver-client</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.kegver</groupId>
        <artifactId>protocols</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.kegver</groupId>
        <artifactId>prover-cli</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.bouncycastle</groupId>
        <artifactId>bcprov-jdk18on</artifactId>
        <version>${bouncycastle.version}</version>
      </dependency>
      <dependency>
        <groupId>org.bouncycastle</groupId>
        <artifactId>bcutil-jdk18on</artifactId>
        <version>${bouncycastle.version}</version>
      </dependency>
      <dependency>
        <groupId>org.bouncycastle</groupId>
        <artifactId>bcpkix-jdk18on</artifactId>
        <version>${bouncycastle.version}</version>
      </dependency>
      <!-- Otherwise the Jackson 2 of the tests would bring an older one. -->
      <dependency>
        <groupId>com.fasterxml.jackson.core</groupId>
        <artifactId>jackson-annotations</artifactId>
        <version>${jackson-annotations.version}</version>
      </dependency>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>${junit.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>${jspecify.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-antrun-plugin</artifactId>
          <version>${antrun-plugin.version}</version>
        </plugin>
        <plugin>
          <artifactId>maven-assembly-plugin</artifactId>
          <version>${assembly-plugin.version}</version>
        </plugin>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>${clean-plugin.version}</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>${compiler-plugin.version}</version>
          <configuration>
            <!-- Linking each string concatenation at first use would slow the command's start. -->
            <compilerArgs>
              <arg>-XDstringConcat=inline</arg>
            </compilerArgs>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>${install-plugin.version}</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>${jar-plugin.version}</version>
          <configuration>
            <archive>
              <manifest>
                <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
              </manifest>
              <manifestEntries>
                <Automatic-Module-Name>${module.name}</Automatic-Module-Name>
              </manifestEntries>
            </archive>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>${resources-plugin.version}</version>
        </plugin>
        <plugin>
          <artifactId>maven-shade-plugin</artifactId>
          <version>${shade-plugin.version}</version>
        </plugin>
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>build-helper-maven-plugin</artifactId>
          <version>${build-helper-plugin.version}</version>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>${surefire-plugin.version}</version>
          <configuration>
            <excludedGroups>${left.out}</excludedGroups>
            <forkCount>${test.forks}</forkCount>
            <properties>
              <configurationParameters>
                jqwik.database =
                jqwik.reporting.onlyfailures = true
              </configurationParameters>
            </properties>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>

    <plugins>
      <!-- Bound to no phase here, so that `mvn spotless:apply` needs no profile. -->
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>${spotless-plugin.version}</version>
        <configuration>
          <lineEndings>UNIX</lineEndings>
          <java>
            <includes>
              <include>src/**/*.java</include>
            </includes>
            <googleJavaFormat>
              <version>${google-java-format.version}</version>
            </googleJavaFormat>
          </java>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- On unless tests are not even compiled, so that ./kegver downloads no test library. -->
    <profile>
      <id>test-libraries</id>
      <activation>
        <property>
          <name>maven.test.skip</name>
          <value>!true</value>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>org.junit.jupiter</groupId>
          <artifactId>junit-jupiter</artifactId>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>net.jqwik</groupId>
          <artifactId>jqwik</artifactId>
          <version>${jqwik.version}</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.assertj</groupId>
          <artifactId>assertj-core</artifactId>
          <version>${assertj.version}</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.bouncycastle</groupId>
          <artifactId>bcpkix-jdk18on</artifactId>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>

    <!-- Adds the slow tests of the whole product. A test that is named by -Dtest always runs. -->
    <profile>
      <id>slow</id>
      <activation>
        <property>
          <name>test</name>
        </property>
      </activation>
      <properties>
        <left.out>nothing</left.out>
      </properties>
    </profile>

    <!-- Tests use non-ASCII file names and arguments, which Java mangles in the C locale. -->
    <profile>
      <id>linux</id>
      <activation>
        <os>
          <name>Linux</name>
        </os>
      </activation>
      <build>
        <pluginManagement>
          <plugins>
            <plugin>
              <artifactId>maven-surefire-plugin</artifactId>
              <configuration>
                <environmentVariables>
                  <LC_ALL>C.UTF-8</LC_ALL>
                </environmentVariables>
              </configuration>
            </plugin>
          </plugins>
        </pluginManagement>
      </build>
    </profile>

    <!-- What a release adds: the libraries' sources and Javadoc, and the bill of materials. -->
    <profile>
      <id>release</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-source-plugin</artifactId>
            <version>${source-plugin.version}</version>
            <executions>
              <execution>
                <id>sources</id>
                <goals>
                  <goal>jar-no-fork</goal>
                </goals>
                <configuration>
                  <skipSource>${not.a.library}</skipSource>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <version>${javadoc-plugin.version}</version>
            <executions>
              <execution>
                <id>javadoc</id>
                <goals>
                  <goal>jar</goal>
                </goals>
                <configuration>
                  <skip>${not.a.library}</skip>
                  <excludePackageNames>*.internal:*.internal.*:*.sibling:*.sibling.*:org.cesecore.*</excludePackageNames>
                  <doclint>all,-missing</doclint>
                  <locale>en_US</locale>
                  <!-- Without it, the C locale garbles what is not ASCII. -->
                  <additionalJOption>-J-Dfile.encoding=UTF-8</additionalJOption>
                  <notimestamp>true</notimestamp>
                  <bottom>KEGVER ${project.version}</bottom>
                  <quiet>true</quiet>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>org.cyclonedx</groupId>
            <artifactId>cyclonedx-maven-plugin</artifactId>
            <version>${cyclonedx-plugin.version}</version>
            <inherited>false</inherited>
            <executions>
              <execution>
                <id>bill-of-materials</id>
                <phase>package</phase>
                <goals>
                  <goal>makeAggregateBom</goal>
                </goals>
                <configuration>
                  <projectType>application</projectType>
                  <includeProvidedScope>false</includeProvidedScope>
                  <excludeTestProject>true</excludeTestProject>
                  <outputReactorProjects>false</outputReactorProjects>
                  <outputFormat>json</outputFormat>
                  <outputName>kegver-${project.version}.cdx</outputName>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- See docs/testing.md. A module's own profile names its classes and their tests. -->
    <profile>
      <id>mutation</id>
      <build>
        <pluginManagement>
          <plugins>
            <plugin>
              <groupId>org.pitest</groupId>
              <artifactId>pitest-maven</artifactId>
              <version>${pitest-plugin.version}</version>
              <dependencies>
                <dependency>
                  <groupId>org.pitest</groupId>
                  <artifactId>pitest-junit5-plugin</artifactId>
                  <version>${pitest-junit5.version}</version>
                </dependency>
              </dependencies>
              <configuration>
                <!-- Those that remove or loosen a check. -->
                <mutators>VOID_METHOD_CALLS,REMOVE_CONDITIONALS,CONDITIONALS_BOUNDARY,TRUE_RETURNS</mutators>
                <!-- PIT counts a time-out as a kill, so a slow machine must not cause one. -->
                <timeoutConstant>30000</timeoutConstant>
                <!-- So that -DskipTests leaves out only the ordinary run of the tests. -->
                <skipTests>false</skipTests>
                <outputFormats>HTML,CSV</outputFormats>
              </configuration>
            </plugin>
          </plugins>
        </pluginManagement>
      </build>
    </profile>

    <!-- Opt-in, because these tools reach into javac and so may break on a newer JDK. -->
    <profile>
      <id>checks</id>
      <build>
        <plugins>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>format</id>
                <phase>process-sources</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-checkstyle-plugin</artifactId>
            <version>${checkstyle-plugin.version}</version>
            <configuration>
              <configLocation>.ci/checkstyle.xml</configLocation>
              <includeTestSourceDirectory>true</includeTestSourceDirectory>
              <includeResources>false</includeResources>
              <includeTestResources>false</includeTestResources>
            </configuration>
            <dependencies>
              <dependency>
                <groupId>com.puppycrawl.tools</groupId>
                <artifactId>checkstyle</artifactId>
                <version>${checkstyle.version}</version>
              </dependency>
            </dependencies>
            <executions>
              <execution>
                <id>lint</id>
                <phase>process-sources</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <!-- Maven would take classes compiled without the checks as up to date. -->
          <plugin>
            <artifactId>maven-clean-plugin</artifactId>
            <executions>
              <execution>
                <id>drop-unchecked-classes</id>
                <phase>process-sources</phase>
                <goals>
                  <goal>clean</goal>
                </goals>
                <configuration>
                  <excludeDefaultDirectories>true</excludeDefaultDirectories>
                  <filesets>
                    <fileset>
                      <directory>${project.build.outputDirectory}</directory>
                    </fileset>
                  </filesets>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <!-- A JVM of its own, so that Error Prone can be let into javac. -->
                  <fork>true</fork>
                  <executable>${java.home}/bin/javac</executable>
                  <compilerArgs>
                    <arg>-XDstringConcat=inline</arg>
                    <arg>-Xlint:all</arg>
                    <arg>-Werror</arg>
                    <arg>-XDcompilePolicy=simple</arg>
                    <arg>--should-stop=ifError=FLOW</arg>
                    <arg>-Xplugin:ErrorProne -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=org.kegver -XepOpt:NullAway:ExcludedFieldAnnotations=picocli.CommandLine</arg>
                    <!-- A run this short spends more on the optimising compiler than it gains. -->
                    <arg>-J-XX:TieredStopAtLevel=1</arg>
                    <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.api=ALL-UNNAMED</arg>
                    <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.file=ALL-UNNAMED</arg>
                    <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.main=ALL-UNNAMED</arg>
                    <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.model=ALL-UNNAMED</arg>
                    <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.parser=ALL-UNNAMED</arg>
                    <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.processing=ALL-UNNAMED</arg>
                    <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.tree=ALL-UNNAMED</arg>
                    <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.util=ALL-UNNAMED</arg>
                    <arg>-J--add-opens=jdk.compiler/com.sun.tools.javac.code=ALL-UNNAMED</arg>
                    <arg>-J--add-opens=jdk.compiler/com.sun.tools.javac.comp=ALL-UNNAMED</arg>
                  </compilerArgs>
                  <annotationProcessorPaths>
                    <path>
                      <groupId>com.google.errorprone</groupId>
                      <artifactId>error_prone_core</artifactId>
                      <version>${error-prone.version}</version>
                    </path>
                    <path>
                      <groupId>com.uber.nullaway</groupId>
                      <artifactId>nullaway</artifactId>
                      <version>${nullaway.version}</version>
                    </path>
                  </annotationProcessorPaths>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
