<?xml version="1.0" encoding="UTF-8"?>
<!-- The Spark of EMR's spark-8.0 release, for Hudi, which has no bundle for the pinned Spark. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>testenv</groupId>
  <artifactId>spark-4.0</artifactId>
  <version>0</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-hive_2.13</artifactId>
      <version>4.0.2</version>
    </dependency>
  </dependencies>
</project>
