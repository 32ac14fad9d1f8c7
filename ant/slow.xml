<?xml version="1.0" encoding="UTF-8"?>
<project name="slow">
    <!-- A target joins with extensionOf="test-slow". -->
    <extension-point name="test-slow" description="Runs the tests that need more than the distribution's packages"/>
</project>
