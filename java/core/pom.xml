<?xml version="1.0" encoding="UTF-8"?>
<!-- What the target install publishes. Ant builds the project. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
    <modelVersion>4.0.0</modelVersion>
    <groupId>io.merapi</groupId>
    <artifactId>merapi</artifactId>
    <version>0.1.0</version>
    <name>Merapi</name>
    <description>Runs ordinary Java on a GPU, and on a thread pool where there is none.</description>
    <licenses>
        <license>
            <name>Apache-2.0</name>
            <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
        </license>
    </licenses>
</project>
