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
  <artifactId>mixed</artifactId>

  <properties>
    <!-- .ci/mixed-versions passes the new jar, and the version and the jar of each release. -->
    <main.class>it.mixed.MixedCheck "${new.jar}" ${releases}</main.class>
  </properties>

  <dependencies>
    <!-- This scope shows the new jar to the compiler, and keeps it off the class path of the run. -->
    <dependency>
      <groupId>io.github.delayqueue</groupId>
      <artifactId>redis-delay-queue</artifactId>
      <version>${queue.version}</version>
      <scope>system</scope>
      <systemPath>${new.jar}</systemPath>
    </dependency>
    <dependency>
      <groupId>redis.clients</groupId>
      <artifactId>jedis</artifactId>
      <version>8.0.2</version>
    </dependency>
    <!-- The scenarios fail handlers on purpose, and each failure would log a warning. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>2.0.20</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <version>2.0.20</version>
    </dependency>
  </dependencies>
</project>
