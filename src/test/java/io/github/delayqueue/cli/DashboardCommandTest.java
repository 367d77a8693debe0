package io.github.delayqueue.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.support.RedisProcess;
import io.github.delayqueue.support.TestRedis;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** How the dashboard starts, or refuses to. The package web has the tests of its pages. */
class DashboardCommandTest extends ToolCase {
  @Test
  void itListensOnLoopbackAndSaysSoIfItsPortIsTaken() {
    RunningDashboard first = closing(new RunningDashboard(TestRedis.shared().address(), Map.of()));
    assertThat(first.url().getHost()).isEqualTo("127.0.0.1");
    tool()
        .run("dashboard", "--port", Integer.toString(first.url().getPort()))
        .failsWith(1, "Cannot listen", "--port");
  }

  /** The wrong port would end the command too, so no socket opens even if the rule is broken. */
  @Test
  void anAddressThatIsNotLoopbackNeedsALogin() {
    String variable = "DELAY_QUEUE_DASHBOARD_PASSWORD";
    for (String address : new String[] {"0.0.0.0", "::", "192.0.2.1"}) {
      String[] args = {"dashboard", "--port", "70000", "--bind", address};
      tool().run(args).failsWith(2, variable, "--proxy-login");
      tool().with(variable, "").run(args).failsWith(2, variable);
      tool().with(variable, "secret").run(args).failsWith(2, "--port must be");
      tool()
          .run("dashboard", "--port", "70000", "--bind", address, "--proxy-login")
          .failsWith(2, "--port must be");
    }
  }

  @Test
  void aWrongOptionIsNamed() {
    tool().run("dashboard", "--base-path", "/a/../b").failsWith(2, "--base-path");
    tool().run("dashboard", "--base-path", "/a\"b").failsWith(2, "--base-path");
    tool().run("dashboard", "--allow-host", "ops.example:80").failsWith(2, "--allow-host");
    new Tool(Map.of(), "").run("dashboard").failsWith(2, "--url");
  }

  @Test
  void aWrongPasswordOfRedisEndsTheCommand() {
    RedisProcess server = closing(RedisProcess.start());
    closing(server.admin()).configSet("requirepass", "secret");
    Tool.at(server.address()).run("dashboard", "--port", "0").failsWith(1, "DELAY_QUEUE_PASSWORD");
  }
}
