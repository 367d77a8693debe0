package io.github.delayqueue.support;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** An installed SQL server, started on a loopback port with an empty database of its own. */
public final class DatabaseProcess implements AutoCloseable {
  private static final String LOG = "server.log";
  private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");

  private final Workspace workspace = Workspace.create();
  private final PortClaim claim = PortClaim.take();
  private final String data = workspace.file("data").getPath();

  /** The servers refuse to run as root. They then run as this user, whom their package creates. */
  private final String account;

  private Process server;
  private String url;

  private DatabaseProcess(String account) throws IOException {
    this.account = account;
    if (IS_ROOT) {
      Path directory = workspace.directory();
      Files.setOwner(
          directory,
          directory.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(account));
    }
  }

  public static DatabaseProcess postgresql() throws IOException {
    Path postgres = program("postgres", "postgresql");
    DatabaseProcess db = new DatabaseProcess("postgres");
    db.prepare(
        postgres.resolveSibling("initdb"),
        "-D",
        db.data,
        "--username=test",
        "--auth=trust",
        "--encoding=UTF8",
        "--no-locale",
        "--no-sync");
    db.serve(
        "ready to accept connections",
        postgres,
        "-D",
        db.data,
        "-h",
        PortClaim.HOST,
        "-p",
        db.port(),
        "-k",
        "",
        "-F");
    db.url = "jdbc:postgresql://" + PortClaim.HOST + ":" + db.port() + "/postgres?user=test";
    return db;
  }

  public static DatabaseProcess mariadb() throws IOException {
    Path mariadbd = program("mariadbd", "mariadb-server");
    Path install = program("mariadb-install-db", "mariadb-server");
    DatabaseProcess db = new DatabaseProcess("mysql");
    db.prepare(
        install,
        "--no-defaults",
        "--datadir=" + db.data,
        "--auth-root-authentication-method=normal",
        "--skip-name-resolve");
    db.serve(
        "ready for connections",
        mariadbd,
        "--no-defaults",
        "--datadir=" + db.data,
        "--bind-address=" + PortClaim.HOST,
        "--port=" + db.port(),
        "--socket=" + db.workspace.file("socket"),
        "--skip-name-resolve");
    db.url = "jdbc:mariadb://" + PortClaim.HOST + ":" + db.port() + "/test?user=root";
    return db;
  }

  public DataSource dataSource() {
    return new DriverManagerDataSource(url);
  }

  /** A server that is killed would leave its shared memory behind, so it is asked to stop first. */
  @Override
  public void close() {
    server.destroy();
    server.onExit().completeOnTimeout(server, 10, TimeUnit.SECONDS).join();
    workspace.close();
    claim.close();
  }

  private String port() {
    return String.valueOf(claim.port());
  }

  private void prepare(Path program, String... args) {
    if (start(program, args).onExit().join().exitValue() != 0) {
      throw new IllegalStateException(program + " failed:\n" + workspace.read(LOG));
    }
  }

  private void serve(String readyLine, Path program, String... args) {
    server = start(program, args);
    ServerWait.until(
        program + " has started",
        () -> !server.isAlive() || workspace.read(LOG).contains(readyLine));
    if (!server.isAlive()) {
      throw new IllegalStateException(program + " ended at start:\n" + workspace.read(LOG));
    }
  }

  private Process start(Path program, String... args) {
    List<String> command = new ArrayList<>();
    if (IS_ROOT) {
      command.addAll(List.of("setpriv", "--reuid", account, "--regid", account, "--clear-groups"));
    }
    command.add(program.toString());
    command.addAll(List.of(args));
    ProcessBuilder builder = new ProcessBuilder(command).directory(workspace.directory().toFile());
    // The line that says that the server is ready must be in English.
    builder.environment().put("LC_ALL", "C");
    return workspace.start(builder.redirectErrorStream(true).redirectOutput(workspace.file(LOG)));
  }

  /** Debian keeps the servers off a user's PATH. */
  private static Path program(String name, String debianPackage) {
    List<Path> folders = new ArrayList<>(List.of(Path.of("/usr/sbin")));
    Arrays.stream(System.getenv("PATH").split(File.pathSeparator, -1))
        .map(Path::of)
        .forEach(folders::add);
    Stream.ofNullable(new File("/usr/lib/postgresql").listFiles())
        .flatMap(Arrays::stream)
        .forEach(version -> folders.add(version.toPath().resolve("bin")));
    return folders.stream()
        .map(folder -> folder.resolve(name))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    name + " is not installed; on Debian, run .ci/install " + debianPackage));
  }
}
