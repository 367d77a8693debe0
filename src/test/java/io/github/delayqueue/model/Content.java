package io.github.delayqueue.model;

/** What an id carries. The payload is null if there is none. */
record Content(String payload, long version, Sums sums) {
  static final long NO_VERSION = -1;
  static final Content EMPTY = new Content(null, NO_VERSION, Sums.NONE);

  boolean hasVersion() {
    return version != NO_VERSION;
  }

  Content withPayload(String other) {
    return new Content(other, version, sums);
  }

  Content withSums(Sums other) {
    return new Content(payload, version, other);
  }

  /** After an add that was not ignored. */
  Content updatedBy(Content added) {
    return new Content(
        added.payload == null ? payload : added.payload,
        Math.max(version, added.version),
        sums.plus(added.sums));
  }

  /** After a merge with an attempt or a letter, which is older unless the versions deny that. */
  Content mergedWith(Content older) {
    return new Content(
        yieldsTo(older) ? older.payload : payload,
        Math.max(version, older.version),
        sums.plus(older.sums));
  }

  private boolean yieldsTo(Content older) {
    return older.payload != null && (payload == null || (hasVersion() && older.version > version));
  }

  /** Whether a run with this content does the work of an earlier run or letter with the other. */
  boolean covers(Content older) {
    return (payload != null || older.payload == null)
        && (!hasVersion() || version >= older.version);
  }

  @Override
  public String toString() {
    return (payload == null ? "-" : payload) + (hasVersion() ? " v" + version : "") + sums;
  }
}
