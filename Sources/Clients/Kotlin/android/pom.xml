<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>com.vitakyc.sdk</groupId>
  <artifactId>android</artifactId>
  <version>2.0.0</version>
  <packaging>aar</packaging>
  <description>VitaKYC's screens, Keystore and root signals for Android</description>
  <dependencies>
    <dependency>
      <groupId>com.vitakyc.sdk</groupId>
      <artifactId>core</artifactId>
      <version>2.0.0</version>
    </dependency>
  </dependencies>
</project>
