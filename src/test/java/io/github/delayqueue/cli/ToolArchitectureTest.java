package io.github.delayqueue.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.NO_CLASSES_SHOULD_ACCESS_STANDARD_STREAMS;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.github.delayqueue.internal.store.Args;
import io.github.delayqueue.internal.store.Keys;
import io.github.delayqueue.internal.store.ShardScripts;
import io.github.delayqueue.internal.store.Table;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The package admin works on queues, and the packages cli and web talk to the operator. */
class ToolArchitectureTest {
  private static final String ADMIN = "io.github.delayqueue.admin";
  private static final String CLI = "io.github.delayqueue.cli";
  private static final String WEB = "io.github.delayqueue.web";

  @Test
  void adminKnowsNoTerminal() {
    JavaClasses admin = new ClassFileImporter().importPackages(ADMIN);
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            CLI, WEB, "picocli..", "com.google.gson..", "com.sun.net..", "com.samskivert..")
        .check(admin);
    NO_CLASSES_SHOULD_ACCESS_STANDARD_STREAMS.check(admin);
  }

  @Test
  void webKnowsNoTerminalAndNoRedisClient() {
    JavaClasses web =
        new ClassFileImporter()
            .withImportOption(
                file -> !file.matches(Pattern.compile(".*(Test|Case)(\\$.*)?\\.class")))
            .importPackages(WEB);
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(CLI, "picocli..", "redis.clients..")
        .check(web);
    NO_CLASSES_SHOULD_ACCESS_STANDARD_STREAMS.check(web);
  }

  @Test
  void noCommandOrPageKnowsAKeyOrAScript() {
    noClasses()
        .that()
        .haveNameNotMatching(".*Test(\\$.*)?")
        .should()
        .dependOnClassesThat(belongToAnyOf(Keys.class, ShardScripts.class, Args.class, Table.class))
        .check(new ClassFileImporter().importPackages(CLI, WEB));
  }
}
