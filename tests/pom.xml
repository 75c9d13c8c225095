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

  <artifactId>tests</artifactId>
  <name>KEGVER whole-product tests</name>
  <description>Architecture rules, and tests of the built product against real programs.</description>

  <properties>
    <module.name>org.kegver.tests</module.name>
    <maven.install.skip>true</maven.install.skip>
    <excluded.groups>architecture,ejbca</excluded.groups>
    <kegver.packages>false</kegver.packages>
    <argLine>-XX:+UseSerialGC</argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.kegver</groupId>
      <artifactId>kegver-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.kegver</groupId>
      <artifactId>prover-cli</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- For the build order and the architecture rules. Tests run the service as a process. -->
    <dependency>
      <groupId>org.kegver</groupId>
      <artifactId>web</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>${archunit.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
      <version>${jmh.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.code-intelligence</groupId>
      <artifactId>jazzer-api</artifactId>
      <version>${jazzer.version}</version>
      <scope>test</scope>
    </dependency>
    <!-- Otherwise ArchUnit's logging warns on every run that it has nowhere to go. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>${slf4j.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <annotationProcessorPaths>
                <path>
                  <groupId>org.openjdk.jmh</groupId>
                  <artifactId>jmh-generator-annprocess</artifactId>
                  <version>${jmh.version}</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <kegver.root>${project.basedir}/..</kegver.root>
            <kegver.version>${project.version}</kegver.version>
            <kegver.packages>${kegver.packages}</kegver.packages>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <id>default-test</id>
            <configuration>
              <groups>architecture</groups>
            </configuration>
          </execution>
          <!-- All other tests here run the built archive, so they wait for `mvn verify`. -->
          <execution>
            <id>whole-product</id>
            <phase>integration-test</phase>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <excludedGroups>${excluded.groups},${left.out}</excludedGroups>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Only a release has the packages, so only it runs their tests. -->
    <profile>
      <id>release</id>
      <properties>
        <kegver.packages>true</kegver.packages>
      </properties>
    </profile>

    <!-- See docs/performance.md. -->
    <profile>
      <id>benchmarks</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-antrun-plugin</artifactId>
            <executions>
              <execution>
                <id>benchmarks</id>
                <phase>verify</phase>
                <goals>
                  <goal>run</goal>
                </goals>
                <configuration>
                  <target>
                    <java classname="org.kegver.tests.benchmarks.Benchmarks"
                          classpathref="maven.test.classpath" fork="true" failonerror="true">
                      <syspropertyset>
                        <propertyref prefix="kegver."/>
                      </syspropertyset>
                      <arg file="${project.basedir}/.."/>
                    </java>
                  </target>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- See docs/internals/testing.md. -->
    <profile>
      <id>fuzz</id>
      <properties>
        <fuzz.seconds>180</fuzz.seconds>
        <fuzz.targets>all</fuzz.targets>
      </properties>
      <dependencies>
        <dependency>
          <groupId>com.code-intelligence</groupId>
          <artifactId>jazzer</artifactId>
          <version>${jazzer.version}</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-antrun-plugin</artifactId>
            <executions>
              <execution>
                <id>fuzz</id>
                <phase>verify</phase>
                <goals>
                  <goal>run</goal>
                </goals>
                <configuration>
                  <target>
                    <java classname="org.kegver.tests.fuzz.Fuzz"
                          classpathref="maven.test.classpath" fork="true" failonerror="true">
                      <sysproperty key="kegver.root" file="${project.basedir}/.."/>
                      <arg file="${project.build.directory}/fuzz"/>
                      <arg value="${fuzz.seconds}"/>
                      <arg value="${fuzz.targets}"/>
                    </java>
                  </target>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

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
          <groupId>org.kegver</groupId>
          <artifactId>kegver-evidence</artifactId>
          <version>${project.version}</version>
          <type>test-jar</type>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.kegver</groupId>
          <artifactId>protocols</artifactId>
          <version>${project.version}</version>
          <type>test-jar</type>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.kegver</groupId>
          <artifactId>web</artifactId>
          <version>${project.version}</version>
          <type>test-jar</type>
          <scope>test</scope>
          <exclusions>
            <exclusion>
              <groupId>*</groupId>
              <artifactId>*</artifactId>
            </exclusion>
          </exclusions>
        </dependency>
        <dependency>
          <groupId>com.fasterxml.jackson.core</groupId>
          <artifactId>jackson-databind</artifactId>
          <version>2.20.0</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>

    <!-- mvn verify -Pejbca -Dejbca.home=PATH, where PATH is a checkout with dist/ejbca.ear. -->
    <profile>
      <id>ejbca</id>
      <properties>
        <excluded.groups>architecture</excluded.groups>
      </properties>
    </profile>

    <!-- The driver compiles only against EJBCA, so it is no source of Maven's. Lint it anyway. -->
    <profile>
      <id>checks</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-checkstyle-plugin</artifactId>
            <configuration>
              <testSourceDirectories>
                <directory>${project.basedir}/src/test/java</directory>
                <directory>${project.basedir}/src/test/ejbca</directory>
                <directory>${project.basedir}/../examples/mutual-tls/src/main/java</directory>
              </testSourceDirectories>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
