package io.github.delayqueue.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The URLs that other clients and hosted services use. */
class ServerUrlTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          redis://my_host                             | false [my_host:6379] null null 0 null
          valkey://h:1/2                              | false [h:1] null null 2 null
          VALKEYS://h/2/                              | true [h:6379] null null 2 null
          redis+tls://[::1]:7                         | true [::1:7] null null 0 null
          redis:6380                                  | false [redis:6380] null null 0 null
          "redis://h/"                                | false [h:6379] null null 0 null
          redis://h?db=0                              | false [h:6379] null null 0 null
          redis://h/3?database=3&ssl=True             | true [h:6379] null null 3 null
          redis://h:1/?username=u&password=a@b%26     | false [h:1] u a@b& 0 null
          redis://u:1?db=2#/@h?db=4                   | false [h:6379] u 1?db=2#/ 4 null
          redis://p@h?socket_timeout=5&protocol=3&    | false [h:6379] null p 0 null
          rediss://:p@h?ssl_cert_reqs=required        | true [h:6379] null p 0 null
          redis://:p@a:1,b:2                          | false [a:1, b:2] null p 0 null
          redis-sentinel://p@a,b:2/1#main             | false [a:26379, b:2] null p 1 main
          rediss-sentinel://a?sentinelMasterId=main   | true [a:26379] null null 0 main
          """)
  void aUrlIsReadAsOtherClientsReadIt(String text, String parts) {
    ServerUrl url = ServerUrl.parse(text);
    assertThat(
            Stream.of(
                    url.isTls(),
                    url.addresses(),
                    url.user(),
                    url.password(),
                    url.database(),
                    url.master())
                .map(String::valueOf)
                .collect(Collectors.joining(" ")))
        .isEqualTo(parts);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          redis://:hunter2@h/1?db=2           | two different values for db
          redis://:hunter2@h?password=hunter3 | two different values for password
          rediss://h?ssl=false                | two different values for tls
          redis://h?db=hunter2                | db must be a number
          redis://h?bd=1                      | unknown parameter
          redis://h?password=a&hunter2        | unknown parameter
          redis://:hunter2                    | must have the form
          redis://:6379                       | must have the form
          redis://h:65536                     | must have the form
          redis://h#hunter2                   | must have the form
          h:6380,password=hunter2,ssl=True    | must have the form
          unix:///run/redis.sock              | redis://[user:password@]host[:port][/database]
          hunter2                             | must have the form
          """)
  void anUnclearUrlIsRefusedAndNotRepeated(String url, String cause) {
    Tool.Outcome outcome = Tool.at(url).run("queues");
    outcome.failsWith(2, cause);
    assertThat(outcome.err()).doesNotContain("hunter");
  }
}
