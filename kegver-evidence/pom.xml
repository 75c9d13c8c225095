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

  <artifactId>kegver-evidence</artifactId>
  <name>KEGVER evidence</name>
  <description>The ledger's rows, chain and checkpoints; evidence archives; audits of certificates.</description>

  <properties>
    <module.name>org.kegver.evidence</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.kegver</groupId>
      <artifactId>ca-plugin</artifactId>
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
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>fixtures</id>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <archive>
                <manifestEntries>
                  <Automatic-Module-Name>org.kegver.evidence.fixtures</Automatic-Module-Name>
                </manifestEntries>
              </archive>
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
      </dependencies>
    </profile>
  </profiles>
</project>
