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

  <artifactId>kegver-client</artifactId>
  <name>KEGVER client</name>
  <description>Enrolls and renews at the service, for the command and for Java applications.</description>

  <properties>
    <module.name>org.kegver.client</module.name>
    <not.a.library>false</not.a.library>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.kegver</groupId>
      <artifactId>kegver-core</artifactId>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
      <version>${jackson.version}</version>
    </dependency>
    <dependency>
      <groupId>com.github.mizosoft.methanol</groupId>
      <artifactId>methanol</artifactId>
      <version>${methanol.version}</version>
    </dependency>
  </dependencies>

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
      </dependencies>
    </profile>
  </profiles>
</project>
