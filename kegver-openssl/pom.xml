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

  <artifactId>kegver-openssl</artifactId>
  <name>KEGVER OpenSSL arithmetic</name>
  <description>The optional native arithmetic, which core finds as a service.</description>

  <properties>
    <module.name>org.kegver.openssl</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.kegver</groupId>
      <artifactId>kegver-core</artifactId>
    </dependency>
    <dependency>
      <groupId>net.java.dev.jna</groupId>
      <artifactId>jna</artifactId>
      <version>${jna.version}</version>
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
