package io.github.delayqueue.model;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Async adds, which meet in the merge window if the queue has one: settings.md. */
final class AsyncSteps {
  private AsyncSteps() {}

  static void addAsync(Trial trial, Dice dice) {
    List<Add> adds = Stream.generate(() -> drawReport(trial, dice)).limit(4).toList();
    List<CompletableFuture<Boolean>> futures =
        adds.stream().map(add -> trial.queue.addAsync(add.item(trial.model.now))).toList();
    List<String> ids = adds.stream().map(Add::id).distinct().toList();
    // A blocking call that names an id ends its window, and so does a sync.
    if (dice.oneIn(2)) {
      ids.forEach(trial.queue::find);
    }
    Object synced = resultOf(trial.queue.sync().thenApply(nothing -> true));
    List<Object> results = futures.stream().map(AsyncSteps::resultOf).toList();
    trial.log("addAsync " + adds + " -> " + results);
    Trial.expect(
        "the sync", synced, results.contains(AddSteps.REFUSED) ? AddSteps.REFUSED : (Object) true);
    if (trial.setup.hasMergeWindow()) {
      trial.model.metIf(ids.size() < adds.size(), Case.ADDS_MEET_IN_WINDOW);
      ids.forEach(id -> checkWindow(trial.model, id, adds, results));
    } else {
      List<Object> expected = new ArrayList<>();
      adds.forEach(add -> expected.add(AddSteps.expectedOf(add, trial.model)));
      Trial.expect("the results", results, expected);
    }
  }

  private static Add drawReport(Trial trial, Dice dice) {
    Add any = Add.draw(trial, dice);
    Content content =
        new Content(any.content().payload(), Content.NO_VERSION, any.content().sums());
    return new Add(any.id(), content, null, false);
  }

  private static Object resultOf(CompletableFuture<Boolean> future) {
    try {
      return future.copy().orTimeout(1, TimeUnit.MINUTES).join();
    } catch (CompletionException failure) {
      return AddSteps.refusal(failure.getCause());
    }
  }

  /**
   * Near a limit, the manual leaves open which adds of a window are refused. Exactly the others
   * must count.
   */
  private static void checkWindow(Model model, String id, List<Add> adds, List<Object> results) {
    Slot slot = model.slot(id);
    boolean wasPending = slot.pending != null;
    Sums worst =
        adds.stream()
            .filter(add -> add.id().equals(id))
            .map(add -> add.content().sums().sizes())
            .reduce(slot.pendingSums().sizes(), Sums::plus);
    int news = 0;
    for (int i = 0; i < adds.size(); i++) {
      Add add = adds.get(i);
      if (!add.id().equals(id)) {
        continue;
      }
      if (model.metIf(results.get(i).equals(AddSteps.REFUSED), Case.ADD_REFUSED_IN_WINDOW)) {
        Trial.expect(add + " could pass a limit", couldPassLimit(add, worst), true);
      } else {
        add.applyTo(model);
        news += results.get(i).equals(true) ? 1 : 0;
      }
    }
    Trial.expect("the sums of " + id + " fit", slot.pendingSums().fits(), true);
    Trial.expect("the adds that made it pending", news, wasPending || slot.pending == null ? 0 : 1);
  }

  private static boolean couldPassLimit(Add add, Sums worst) {
    return add.content().sums().byName().keySet().stream()
        .anyMatch(name -> worst.hasTooManyNames() || worst.byName().get(name) > Sums.MOST);
  }
}
