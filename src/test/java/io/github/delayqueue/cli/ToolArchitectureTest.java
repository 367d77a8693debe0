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
import org.junit.jupiter.api.Test;

/** The package admin works on queues, and the package cli talks to the operator. */
class ToolArchitectureTest {
  private static final String ADMIN = "io.github.delayqueue.admin";
  private static final String CLI = "io.github.delayqueue.cli";

  @Test
  void adminKnowsNoTerminal() {
    JavaClasses admin = new ClassFileImporter().importPackages(ADMIN);
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(CLI, "picocli..", "com.google.gson..")
        .check(admin);
    NO_CLASSES_SHOULD_ACCESS_STANDARD_STREAMS.check(admin);
  }

  @Test
  void noCommandKnowsAKeyOrAScript() {
    noClasses()
        .that()
        .haveNameNotMatching(".*Test(\\$.*)?")
        .should()
        .dependOnClassesThat(belongToAnyOf(Keys.class, ShardScripts.class, Args.class, Table.class))
        .check(new ClassFileImporter().importPackages(CLI));
  }
}
