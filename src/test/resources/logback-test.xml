<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level %logger{0}: %msg%n%nopex</pattern>
    </encoder>
    <target>System.err</target>
  </appender>
  <logger name="io.github.delayqueue" level="INFO"/>
  <logger name="org.testcontainers" level="OFF"/>
  <root level="ERROR">
    <appender-ref ref="console"/>
  </root>
</configuration>
