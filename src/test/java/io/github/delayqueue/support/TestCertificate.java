package io.github.delayqueue.support;

import java.io.File;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import redis.clients.jedis.SslOptions;

/** A self-signed certificate for the loopback address, made once a JVM. */
final class TestCertificate {
  private static final String ALIAS = "redis";
  private static final String PASSWORD = "test-only";
  private static TestCertificate shared;

  private final Workspace files = Workspace.create();
  private final File store = files.file("store.p12");

  private TestCertificate() {
    Commands.run(
        Commands.jdkTool("keytool"),
        "-genkeypair",
        "-alias",
        ALIAS,
        "-keyalg",
        "EC",
        "-dname",
        "CN=localhost",
        "-ext",
        "san=ip:" + PortClaim.HOST,
        "-storetype",
        "PKCS12",
        "-keystore",
        store.getPath(),
        "-storepass",
        PASSWORD);
    try {
      KeyStore keys = KeyStore.getInstance(store, PASSWORD.toCharArray());
      files.write("cert.pem", pem("CERTIFICATE", keys.getCertificate(ALIAS).getEncoded()));
      files.write(
          "key.pem", pem("PRIVATE KEY", keys.getKey(ALIAS, PASSWORD.toCharArray()).getEncoded()));
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException("Cannot read what keytool wrote", e);
    }
  }

  static synchronized TestCertificate shared() {
    if (shared == null) {
      shared = new TestCertificate();
    }
    return shared;
  }

  List<String> serverArgs() {
    return List.of(
        "--tls-cert-file",
        files.file("cert.pem").getPath(),
        "--tls-key-file",
        files.file("key.pem").getPath(),
        "--tls-auth-clients",
        "no");
  }

  SslOptions trust() {
    return SslOptions.builder()
        .trustStoreType("PKCS12")
        .truststore(store, PASSWORD.toCharArray())
        .build();
  }

  private static String pem(String label, byte[] der) {
    String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
    return "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n";
  }
}
