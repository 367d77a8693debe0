package io.github.delayqueue;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The layout that docs/contributing.md shows. */
class ArchitectureTest {
  private static final String ROOT = "io.github.delayqueue";
  private static final Path CLASSES = Path.of("target/classes");
  private static final JavaClasses LIBRARY = new ClassFileImporter().importPath(CLASSES);

  /**
   * Internal code may use these public types, since a twin would only copy them field for field.
   */
  private static final DescribedPredicate<JavaClass> EXEMPT =
      belongToAnyOf(
          DelayQueueException.class,
          PartialFailureException.class,
          PermanentFailureException.class,
          RetryAfterException.class,
          SnoozeException.class);

  @Test
  void eachPackageUsesOnlyThoseBelowIt() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .ensureAllClassesAreContainedInArchitecture()
        .layer("spring")
        .definedBy(ROOT + ".spring")
        .layer("optional")
        .definedBy(ROOT + ".micrometer")
        .layer("root")
        .definedBy(ROOT)
        .layer("work")
        .definedBy(ROOT + ".internal.work")
        .layer("produce")
        .definedBy(ROOT + ".internal.produce")
        .layer("consume")
        .definedBy(ROOT + ".internal.consume")
        .layer("queue")
        .definedBy(ROOT + ".internal.queue")
        .layer("store")
        .definedBy(ROOT + ".internal.store")
        .layer("jedis")
        .definedBy(ROOT + ".internal.jedis")
        .layer("base")
        .definedBy(ROOT + ".internal.base")
        .whereLayer("spring")
        .mayOnlyAccessLayers("optional", "root")
        .whereLayer("optional")
        .mayOnlyAccessLayers("root")
        .whereLayer("root")
        .mayOnlyAccessLayers("work", "produce", "consume", "queue", "store", "jedis", "base")
        .whereLayer("work")
        .mayOnlyAccessLayers("produce", "consume", "queue", "store", "jedis", "base")
        .whereLayer("produce")
        .mayOnlyAccessLayers("queue", "store", "jedis", "base")
        .whereLayer("consume")
        .mayOnlyAccessLayers("queue", "store", "jedis", "base")
        .whereLayer("queue")
        .mayOnlyAccessLayers("store", "jedis", "base")
        .whereLayer("store")
        .mayOnlyAccessLayers("jedis", "base")
        .whereLayer("jedis")
        .mayOnlyAccessLayers("base")
        .whereLayer("base")
        .mayNotAccessAnyLayer()
        .ignoreDependency(alwaysTrue(), EXEMPT)
        .check(LIBRARY);
  }

  @Test
  void noPackagesFormACycle() {
    slices()
        .matching("io.github.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(alwaysTrue(), EXEMPT)
        .check(LIBRARY);
  }

  @Test
  void noFilesFormACycle() {
    SliceAssignment byFile =
        new SliceAssignment() {
          @Override
          public SliceIdentifier getIdentifierOf(JavaClass type) {
            return SliceIdentifier.of(type.getName().replaceFirst("\\$.*", ""));
          }

          @Override
          public String getDescription() {
            return "files";
          }
        };
    slices()
        .assignedFrom(byFile)
        .should()
        .beFreeOfCycles()
        .ignoreDependency(alwaysTrue(), EXEMPT)
        .check(LIBRARY);
  }

  @Test
  void onlyOnePackageAndTheMethodsThatTakeAClientKnowJedis() {
    noClasses()
        .that(
            not(resideInAPackage("..internal.jedis"))
                .and(not(resideInAPackage(ROOT + ".spring")))
                .and(not(belongToAnyOf(DelayQueue.class, RedisLock.class))))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("redis.clients..", "org.apache.commons.pool2..")
        .check(LIBRARY);
    noClasses()
        .that(belongToAnyOf(DelayQueue.class, RedisLock.class))
        .should()
        .accessClassesThat()
        .resideInAPackage("redis.clients..")
        .check(LIBRARY);
  }

  @Test
  void onlyTheSpringPackageKnowsSpringAndItShowsTwoTypes() {
    noClasses()
        .that(not(resideInAPackage(ROOT + ".spring")))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.springframework..", "io.lettuce..", "io.netty..")
        .check(LIBRARY);
    assertThat(
            LIBRARY.that(resideInAPackage(ROOT + ".spring")).stream()
                .filter(
                    type ->
                        type.isTopLevelClass()
                            && type.getModifiers().contains(JavaModifier.PUBLIC)))
        .extracting(JavaClass::getSimpleName)
        .containsExactlyInAnyOrder("DelayQueueAutoConfiguration", "QueueWorker");
  }

  @Test
  void theModuleNeedsOnlyJedisAndLoggingAtRunTime() {
    ModuleDescriptor module = ModuleFinder.of(CLASSES).find(ROOT).orElseThrow().descriptor();
    assertThat(module.requires())
        .filteredOn(it -> !it.modifiers().contains(ModuleDescriptor.Requires.Modifier.STATIC))
        .extracting(ModuleDescriptor.Requires::name)
        .containsExactlyInAnyOrder(
            "java.base", "redis.clients.jedis", "org.apache.commons.pool2", "org.slf4j");
  }

  @Test
  void noPublicSignatureShowsAnInternalType() {
    assertThat(
            LIBRARY.that(not(resideInAPackage("..internal.."))).stream()
                .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
                .flatMap(type -> type.getMembers().stream())
                .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC)))
        .isNotEmpty()
        .flatExtracting(JavaMember::getAllInvolvedRawTypes)
        .noneMatch(resideInAPackage(ROOT + ".internal.."));
  }

  @Test
  void theModuleExportsNoInternalPackage() {
    ModuleDescriptor module = ModuleFinder.of(CLASSES).find(ROOT).orElseThrow().descriptor();
    assertThat(module.exports())
        .extracting(ModuleDescriptor.Exports::source)
        .containsExactlyInAnyOrder(ROOT, ROOT + ".micrometer", ROOT + ".spring");
    assertThat(module.requires())
        .extracting(ModuleDescriptor.Requires::name, ModuleDescriptor.Requires::modifiers)
        .contains(
            tuple("redis.clients.jedis", Set.of(ModuleDescriptor.Requires.Modifier.TRANSITIVE)),
            tuple("micrometer.core", Set.of(ModuleDescriptor.Requires.Modifier.STATIC)));
  }
}
