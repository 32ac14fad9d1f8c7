<?xml version="1.0" encoding="UTF-8"?>
<!-- A user's project. It names only the adapters, so their POMs must bring Merapi, and must not bring Spark. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
    <modelVersion>4.0.0</modelVersion>
    <groupId>example</groupId>
    <artifactId>app</artifactId>
    <version>1</version>
    <properties>
        <maven.compiler.release>17</maven.compiler.release>
        <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    </properties>
    <dependencies>
        <dependency>
            <groupId>io.merapi</groupId>
            <artifactId>merapi-aparapi</artifactId>
            <version>${merapi.version}</version>
        </dependency>
        <dependency>
            <groupId>io.merapi</groupId>
            <artifactId>merapi-spark</artifactId>
            <version>${merapi.version}</version>
        </dependency>
    </dependencies>
    <build>
        <plugins>
            <plugin>
                <artifactId>maven-compiler-plugin</artifactId>
                <version>3.13.0</version>
            </plugin>
            <plugin>
                <artifactId>maven-dependency-plugin</artifactId>
                <version>3.6.1</version>
            </plugin>
        </plugins>
    </build>
</project>
