<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.delayqueue.it</groupId>
    <artifactId>parent</artifactId>
    <version>0</version>
  </parent>
  <artifactId>plain</artifactId>

  <properties>
    <jedis.version>8.0.2</jedis.version>
    <main.class>it.plain.PlainCheck ${jedis.version}</main.class>
  </properties>

  <dependencies>
    <dependency>
      <groupId>redis.clients</groupId>
      <artifactId>jedis</artifactId>
      <version>${jedis.version}</version>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>module-path</id>
      <properties>
        <launch>--module-path %classpath --module it.plain/${main.class}</launch>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <compileSourceRoots combine.children="append">
                <root>${project.basedir}/src/module/java</root>
              </compileSourceRoots>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
