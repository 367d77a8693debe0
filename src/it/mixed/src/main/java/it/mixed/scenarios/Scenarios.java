package it.mixed.scenarios;

import io.github.delayqueue.DelayQueue;
import it.mixed.Catalog;
import it.mixed.Scenario;
import java.util.LinkedHashMap;
import java.util.Map;

/** Lists the scenarios. Each jar loads this package anew, and shares the package above it. */
public final class Scenarios implements Catalog {
  @Override
  public Class<?> library() {
    return DelayQueue.class;
  }

  @Override
  public Map<String, Scenario> scenarios(String release) {
    Map<String, Scenario> all = new LinkedHashMap<>();
    all.put("the release opens a queue that the new jar created", Pending::openedByTheRelease);
    all.put("pending ids keep their times and payloads", Pending::timesAndPayloads);
    all.put("pending ids keep their versions", Pending::versions);
    all.put("a follow-up waits for the other jar's ack", InFlight::parkedFollowUps);
    all.put("an expired lease is reclaimed with its payloads", InFlight::expiredLeases);
    all.put("a reclaimed id merges with its follow-up", InFlight::expiredLeasesWithFollowUps);
    all.put("an id that is removed in flight does not come back", InFlight::removedIds);
    all.put("a retry keeps its time, attempt count and payload", Failures::retries);
    all.put("dead letters are listed and redriven", Failures::deadLetters);
    all.put("a pause holds both jars", FlowControl::pause);
    all.put("the lock holds both jars", FlowControl::lock);
    all.put("a limit covers the letters of the release", NewState::letterLimits);
    all.put("large payloads stay whole, in batches of 1 MiB", LargePayloads::wholeAndInBudget);
    all.put("a snoozed id comes back at the same attempt", SeriesMarks::snoozedIds);
    all.put(
        "the release handles an extra run",
        stage -> SeriesMarks.extraRuns(stage, release.equals("0.1.0")));
    all.put(
        "the release reads and redrives the letters of a series",
        SeriesMarks::lettersOfAStoppedSeries);
    boolean hasDelete = !release.equals("0.1.0");
    all.put(
        "the release refuses a counter queue, and leaves it whole",
        stage -> NewKinds.counters(stage, hasDelete));
    all.put(
        "the release refuses a grouped queue, and leaves it whole",
        stage -> NewKinds.groups(stage, hasDelete));
    if (release.equals("0.1.0")) {
      all.put("the release merges a waiting attempt with its follow-up", NewState::waitingAttempts);
      all.put("remembered versions do not disturb the release", NewState::rememberedVersions);
      all.put("the release does not end a series", NewState::lastRunOfASeries);
    } else {
      all.put("a waiting attempt and its follow-up both run", WaitingAttempts::bothRun);
      all.put("a cancel prevents a waiting attempt", WaitingAttempts::cancelled);
      all.put("a remembered version stops a late report", RememberedVersions::lateReports);
      all.put("a remembered version is forgotten in time", RememberedVersions::forgetting);
      all.put("the jars take turns in a series", Series::turns);
      all.put("a retried run keeps the series on time", Series::retriedRun);
      all.put("a series outlives an expired last attempt", Series::expiredLastAttempt);
      all.put("a redriven run leaves the next run alone", Series::redrivenRun);
      all.put("a cancel during a run ends the series", Series::cancelledRun);
      all.put("a large payload that leaves hides no other", LargePayloads::afterTheLargestLeaves);
    }
    all.put("both produce and consume at once, and lose nothing", Traffic::run);
    return all;
  }
}
