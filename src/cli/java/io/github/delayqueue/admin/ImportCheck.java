package io.github.delayqueue.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.internal.base.Log;
import io.github.delayqueue.internal.store.Letter;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a file suits the queue that it is for. A value that does not is an {@link
 * IllegalArgumentException}.
 */
public final class ImportCheck implements Contents {
  private final @Nullable StoredKind givenKind;
  private final boolean regroups;
  private final Set<ByteBuffer> counterIds = new HashSet<>();
  private StoredKind fileKind = StoredKind.ORDINARY;

  /**
   * Takes the kind of the queue, or null if the file decides it. With {@code regroups}, the
   * operator has chosen the groups, and those of the file do not matter.
   */
  public ImportCheck(@Nullable StoredKind givenKind, boolean regroups) {
    this.givenKind = givenKind;
    this.regroups = regroups;
  }

  /** The kind that the queue has or gets. */
  public StoredKind kind() {
    return Objects.requireNonNullElse(givenKind, fileKind);
  }

  @Override
  public void describe(StoredKind kind) {
    fileKind = kind;
    checkKinds();
  }

  @Override
  public void add(StoredId id) {
    checkKinds();
    kind().checkId(id.id());
    // The export of a queue that is in use can meet the same increments again, in a later state.
    if (fileKind.hasCounters() && !counterIds.add(ByteBuffer.wrap(id.id()))) {
      throw new IllegalArgumentException(
          "the id "
              + Log.quote(new String(id.id(), UTF_8))
              + " is in the file twice, so its increments could count twice; keep one of its lines");
    }
  }

  @Override
  public void add(Letter letter) {
    checkKinds();
    kind().checkId(letter.id());
  }

  private void checkKinds() {
    if (fileKind.hasCounters() != kind().hasCounters()
        || (fileKind.hasGroups() && !regroups && !fileKind.equals(kind()))) {
      throw new IllegalArgumentException(
          "the file is of " + fileKind.describe() + ", and cannot go into " + kind().describe());
    }
  }
}
