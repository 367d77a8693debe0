package io.github.delayqueue.model;

import java.util.List;
import java.util.function.Predicate;

/** What a step can do, and how often it does so on average. */
@SuppressWarnings("ImmutableEnumChecker") // Its functions have no state.
enum Action {
  ADD(9, model -> true, AddSteps::add),
  ADD_ALL(2, model -> true, AddSteps::addAll),
  ADD_BATCH(1, model -> true, AddSteps::addBatch),
  ADD_FOLLOW_UP(14, Model::hasHolderWithoutFollowUp, AddSteps::addFollowUp),
  ADD_ASYNC(3, model -> true, AsyncSteps::addAsync, Kind.ORDINARY),
  PEEK(1, Model::hasWork, LeaseSteps::peek, Kind.GROUPS),
  POLL(2, Model::hasWork, LeaseSteps::poll, Kind.COUNTERS, Kind.GROUPS),
  CLAIM(9, Model::hasWork, LeaseSteps::claim),
  SETTLE(10, Model::hasHolder, LeaseSteps::settle),
  EXTEND(1, Model::hasHolder, LeaseSteps::extend),
  WORK(14, Model::hasWork, WorkerSteps::work),
  BEGIN_WORK(9, Model::hasWork, WorkerSteps::begin),
  END_WORK(7, Model::hasHolder, WorkerSteps::end),
  FLUSH(1, Model::hasRun, WorkerSteps::flush, Kind.GROUPS),
  ADVANCE(9, Model::hasRun, ControlSteps::advance),
  RESCHEDULE(4, Model::hasRun, ControlSteps::reschedule),
  RESCHEDULE_BESIDE_WAITING(8, Model::hasWaitingAttempt, ControlSteps::reschedule),
  RUN_NOW(7, Model::hasRun, ControlSteps::runNow),
  FORGET_VERSION(2, model -> true, ControlSteps::forgetVersion, Kind.COUNTERS),
  FORGET_VERSION_IN_FLIGHT(2, Model::hasHolder, ControlSteps::forgetVersion, Kind.COUNTERS),
  REMOVE(1, Model::hasRun, ControlSteps::remove),
  CANCEL(2, Model::hasRun, ControlSteps::cancel),
  CLEAR(1, Model::hasRun, ControlSteps::clear),
  REDRIVE(5, Model::hasLetter, ControlSteps::redrive),
  REDRIVE_BESIDE_ATTEMPT(2, Model::hasHolder, ControlSteps::redrive),
  REDRIVE_AFTER_ACK(
      8, Model::hasLetterBesideRememberedVersion, ControlSteps::redrive, Kind.COUNTERS),
  REDRIVE_BESIDE_FROZEN(
      16, Model::hasLetterBesideWaitingAttempt, ControlSteps::redrive, Kind.ORDINARY, Kind.GROUPS),
  PURGE(1, Model::hasLetter, ControlSteps::purge),
  EXPORT(1, Model::hasRun, ControlSteps::exportAndImport),
  EXPORT_BESIDE_WAITING(4, Model::hasWaitingAttempt, ControlSteps::exportAndImport);

  /** Does the same to the queue and to the model, and compares the results. */
  interface Effect {
    void apply(Trial trial, Dice dice) throws InterruptedException;
  }

  final int weight;

  /** Whether the action is likely to change anything. */
  final Predicate<Model> isPromising;

  final Effect effect;

  /** The kinds of queue whose sequences never have it. */
  final List<Kind> leftOutFor;

  Action(int weight, Predicate<Model> isPromising, Effect effect, Kind... leftOutFor) {
    this.weight = weight;
    this.isPromising = isPromising;
    this.effect = effect;
    this.leftOutFor = List.of(leftOutFor);
  }
}
