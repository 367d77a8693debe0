package io.github.delayqueue.cli;

import io.github.delayqueue.admin.Catalog;
import io.github.delayqueue.admin.StoredKind;
import io.github.delayqueue.internal.base.Checks;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a command that creates its target if that is missing. */
final class TargetOptions {
  @Option(
      names = "--shards",
      paramLabel = "N",
      description = "The shards of a new queue. The default is 1.")
  @Nullable Integer shards;

  @Option(
      names = "--group-by",
      paramLabel = "CHARACTER",
      description = "Group a new queue by this separator. The default is the kind of the source.")
  @Nullable String separator;

  /** Returns nothing for a missing queue, and refuses one that differs from the options. */
  Optional<Catalog.Shape> find(String name, Context context) {
    if (shards != null) {
      Checks.range(shards, 1, 256, "--shards");
    }
    return context.catalog().shapeOf(name, shards, kind());
  }

  Catalog.Shape ofNewQueue(StoredKind sourceKind) {
    return new Catalog.Shape(
        Objects.requireNonNullElse(shards, 1), Objects.requireNonNullElse(kind(), sourceKind));
  }

  @Nullable StoredKind kind() {
    return separator == null ? null : StoredKind.groupedBy(separator, "--group-by");
  }
}
