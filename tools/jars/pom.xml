<?xml version="1.0" encoding="UTF-8"?>
<!-- Every set of jars, so that one run of Maven can download many. A set's artifactId is the name of its folder. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>testenv</groupId>
  <artifactId>jars</artifactId>
  <version>0</version>
  <packaging>pom</packaging>
  <modules>
    <module>beam</module>
    <module>delta</module>
    <module>hcatalog</module>
    <module>hdfs</module>
    <module>hive-1.1</module>
    <module>hive-1.2</module>
    <module>hive-3.1</module>
    <module>hive-4</module>
    <module>hive-4-client</module>
    <module>hive-4-libraries</module>
    <module>hive-4.1</module>
    <module>hive-4.2</module>
    <module>hive-contrib</module>
    <module>hive-listener</module>
    <module>hive-scripts</module>
    <module>hudi</module>
    <module>iceberg</module>
    <module>jdbc</module>
    <module>s3a</module>
    <module>spark-3.5</module>
    <module>spark-4.0</module>
    <module>spark-avro</module>
    <module>trino-hdfs</module>
    <module>trino-hive</module>
    <module>trino-iceberg</module>
    <module>trino-main</module>
    <module>waggle-dance</module>
  </modules>
</project>
