package io.github.delayqueue.admin;

import io.github.delayqueue.internal.store.ScriptText;
import java.util.Locale;

/** The Lua scripts that only the tool needs. They use the library's steps, and so its formats. */
@SuppressWarnings("ImmutableEnumChecker") // A ScriptText only caches its text.
enum ToolScript implements ScriptText.Owner {
  OVERVIEW,
  SHOW,
  READ_PENDING,
  PREVIEW_PENDING,
  READ_FLIGHT,
  READ_LETTERS,
  READ_VERSIONS,
  READ_GROUPS,
  READ_REPORTS,
  FIND_IN_GROUP,
  MARK_IMPORT,
  PUT_IDS,
  PUT_COUNTERS,
  PUT_LETTERS,
  PUT_VERSIONS,
  DROP_IDS,
  DROP_VERSIONS,
  TAKE_LETTERS;

  private final ScriptText text = new ScriptText("tool/" + name().toLowerCase(Locale.ROOT));

  @Override
  public ScriptText text() {
    return text;
  }
}
