package io.github.delayqueue.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.support.OwnServerCase;
import io.github.delayqueue.support.RedisProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.SslOptions;
import redis.clients.jedis.SslVerifyMode;

/** A Cluster that announces addresses, with a certificate that has only a name. */
class TlsClusterTest extends OwnServerCase {
  @TempDir Path folder;

  @Test
  void theCertificateIsCheckedAgainstTheGivenHost() throws Exception {
    Path store = folder.resolve("store.p12");
    List<String> keytool = new ArrayList<>();
    keytool.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    keytool.addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=test"));
    keytool.addAll(List.of("-ext", "san=dns:localhost", "-storepass", "secret"));
    keytool.addAll(List.of("-keystore", store.toString()));
    assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
    KeyStore keys = KeyStore.getInstance(store.toFile(), "secret".toCharArray());
    String certificate = pem("CERTIFICATE", keys.getCertificate("mykey").getEncoded());
    String key = pem("PRIVATE KEY", keys.getKey("mykey", "secret".toCharArray()).getEncoded());
    use(
        RedisProcess.startTls(
            "--cluster-enabled",
            "yes",
            "--cluster-announce-ip",
            "127.0.0.1",
            "--tls-cluster",
            "yes",
            "--tls-ca-cert-file",
            certificate,
            "--tls-cert-file",
            certificate,
            "--tls-key-file",
            key));
    SslOptions unchecked = SslOptions.builder().sslVerifyMode(SslVerifyMode.INSECURE).build();
    Jedis admin =
        closing(
            new Jedis(server().address(), server().clientConfig().sslOptions(unchecked).build()));
    admin.clusterAddSlots(IntStream.range(0, 16_384).toArray());
    eventually().until(() -> admin.clusterInfo().contains("cluster_state:ok"));
    admin.zadd(name, 1, "a");

    for (String host : List.of("localhost", "127.0.0.1")) {
      Tool tool = Tool.at("rediss://" + host + ":" + server().address().getPort());
      tool.run("list", name, "--cacert", certificate).failsWith(1, "--tls-host");
      tool.run("list", name, "--cacert", certificate, "--tls-host", "other.test")
          .failsWith(1, "No subject alternative");
      tool.run("list", name, "--tls-host", "localhost").failsWith(1, "certification path");
      assertThat(tool.out("export", name, "--cacert", certificate, "--tls-host", "localhost"))
          .contains("\"id\":\"a\"");
    }
    Tool.at(server().address()).run("queues", "--tls-host", "localhost").failsWith(2, "rediss://");
  }

  private String pem(String label, byte[] der) throws Exception {
    String text =
        "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
            .formatted(label, Base64.getMimeEncoder().encodeToString(der));
    return Files.writeString(folder.resolve(label.replace(' ', '-')), text).toString();
  }
}
