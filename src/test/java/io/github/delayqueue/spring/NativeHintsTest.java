package io.github.delayqueue.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.Batch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.aot.generate.DefaultGenerationContext;
import org.springframework.aot.generate.InMemoryGeneratedFiles;
import org.springframework.aot.generate.NameGenerator;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.predicate.RuntimeHintsPredicates;
import org.springframework.context.aot.ApplicationContextAotGenerator;
import org.springframework.javapoet.ClassName;

/** Ahead-of-time processing learns what a native image must keep. */
class NativeHintsTest extends SpringCase {
  private RuntimeHints hints;

  static class Positions {
    @QueueWorker("fleet")
    void write(Batch batch) {}
  }

  @BeforeEach
  void process() {
    properties(FLEET + "delay=1m");
    context.register(Positions.class, DelayQueueAutoConfiguration.class);
    DefaultGenerationContext generation =
        new DefaultGenerationContext(
            new NameGenerator(ClassName.get("app", "Main")), new InMemoryGeneratedFiles());
    new ApplicationContextAotGenerator().processAheadOfTime(context, generation);
    hints = generation.getRuntimeHints();
  }

  @Test
  void everyScriptIsKept() throws IOException {
    Path root = Path.of("src/main/resources");
    try (Stream<Path> files = Files.walk(root)) {
      assertThat(files.map(file -> root.relativize(file).toString().replace('\\', '/')))
          .filteredOn(file -> file.endsWith(".lua"))
          .isNotEmpty()
          .allMatch(file -> RuntimeHintsPredicates.resource().forResource(file).test(hints));
    }
  }

  @Test
  void everyGroupOfPropertiesCanBeBound() {
    assertThat(QueueProperties.class.getNestMembers())
        .filteredOn(Class::isRecord)
        .hasSizeGreaterThan(1)
        .allMatch(
            group ->
                RuntimeHintsPredicates.reflection()
                    .onConstructorInvocation(group.getDeclaredConstructors()[0])
                    .test(hints));
  }

  @Test
  void aWorkerMethodCanBeCalled() {
    assertThat(RuntimeHintsPredicates.reflection().onMethodInvocation(Positions.class, "write"))
        .accepts(hints);
  }
}
