package io.github.delayqueue.model;

/** An add: "A repeated add" in settings.md, and the table of versions in write-behind.md. */
final class AddRules {
  private final Model model;

  AddRules(Model model) {
    this.model = model;
  }

  /** An add that does not fit is refused, and changes nothing: "Limits" in counters.md. */
  boolean fits(String id, Sums added) {
    Sums sums = model.slot(id).pendingSums().plus(added);
    model.metIf(sums.largestSize() == Sums.MOST, Case.ADD_REACHES_LARGEST_SUM);
    model.metIf(sums.largestSize() == Sums.MOST + 1, Case.ADD_PASSES_LARGEST_SUM_BY_ONE);
    model.metIf(sums.byName().size() == Sums.MOST_NAMES, Case.ADD_REACHES_MOST_NAMES);
    model.metIf(sums.hasTooManyNames(), Case.ADD_PASSES_MOST_NAMES);
    return sums.fits();
  }

  /** A null time stands for the queue's own delay. Returns whether the id has become pending. */
  boolean add(String id, Content content, Long chosenTime) {
    Slot slot = model.slot(id);
    if (content.hasVersion() && isStale(slot, content.version())) {
      return false;
    }
    long due = chosenTime == null ? model.now + Setup.OWN_DELAY : chosenTime;
    boolean isNew = slot.pending == null;
    if (isNew) {
      slot.pending = new Entry(id, Content.EMPTY, due);
      slot.pending.timeWasChosen = chosenTime != null;
    }
    Entry entry = slot.pending;
    entry.content = entry.content.updatedBy(content);
    long time = timeByPolicy(entry, due);
    if (time != entry.due) {
      model.metIf(entry.role == Entry.Role.MARKED, Case.ADD_TAKES_MARK_AWAY);
      entry.due = time;
      entry.timeWasChosen = chosenTime != null;
      entry.role = Entry.Role.ORDINARY;
    }
    return isNew;
  }

  private boolean isStale(Slot slot, long version) {
    if (model.metIf(
        version <= model.rememberedVersion(slot), Case.ADD_STALE_BY_REMEMBERED_VERSION)) {
      return true;
    }
    model.metIf(version <= slot.rememberedVersion, Case.ADD_AFTER_VERSION_IS_FORGOTTEN);
    Content pending = slot.pending == null ? Content.EMPTY : slot.pending.content;
    if (pending.hasVersion() && version != pending.version()) {
      return version < pending.version();
    }
    return model.metIf(isStaleBeside(slot.attempt, version), Case.ADD_STALE_BY_ATTEMPT);
  }

  private boolean isStaleBeside(Attempt attempt, long version) {
    if (attempt == null) {
      return false;
    }
    long inFlight = attempt.run.content.version();
    return version < inFlight
        || (version == inFlight && model.setup.remembers() && !attempt.removed);
  }

  private long timeByPolicy(Entry entry, long due) {
    long time =
        switch (model.setup.policy()) {
          case KEEP_FIRST -> entry.due;
          case KEEP_EARLIEST -> Math.min(entry.due, due);
          case RESTART -> due;
          case RESTART_UP_TO_LIMIT -> upToLimit(entry, due);
        };
    return entry.cameBack ? Math.max(entry.due, time) : time;
  }

  private long upToLimit(Entry entry, long due) {
    if (entry.restartLimit == null) {
      entry.restartLimit = Math.max(model.now + Setup.LONGEST_WAIT, entry.due);
    }
    model.metIf(due > entry.restartLimit, Case.ADD_MEETS_RESTART_LIMIT);
    return Math.min(entry.restartLimit, due);
  }
}
