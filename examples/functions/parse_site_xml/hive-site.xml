<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <property>
    <name>site.domain</name>
    <value>example.com</value>
  </property>
  <property>
    <name>hive.metastore.uris</name>
    <value>
      thrift://hms-a.${site.domain}:9083,
      thrift://hms-b.${site.domain}:9083
    </value>
  </property>
</configuration>
