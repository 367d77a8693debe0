package it.mixed;

import java.util.Map;

/** What the check sees of the scenarios that one class loader holds. */
public interface Catalog {
  /** Returns a class of the library, as the scenarios see it. */
  Class<?> library();

  /**
   * Returns the scenarios for a run beside this release by name, in the order in which they run.
   */
  Map<String, Scenario> scenarios(String release);
}
