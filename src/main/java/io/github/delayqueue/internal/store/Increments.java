package io.github.delayqueue.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.base.Log;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** Amounts by name, in the order of the names. Immutable. */
public final class Increments {
  public static final Increments NONE = new Increments(new String[0], new long[0], 0);

  /** counter.lua has the same limits. */
  public static final int MAX_NAMES = 64;

  private static final long MAX_SUM = 1L << 53;
  private static final int MAX_NAME_BYTES = 128;

  /** A name's length and its amount, as {@link CounterValue} writes them. */
  private static final int BYTES_BESIDE_A_NAME = 11;

  private final String[] names;
  private final long[] amounts;
  private final int size;

  private Increments(String[] names, long[] amounts, int size) {
    this.names = names;
    this.amounts = amounts;
    this.size = size;
  }

  /** Takes sums that Redis has, which may be above the limits if they are those of two runs. */
  static Increments of(SortedMap<String, Long> sums) {
    return new Increments(
        sums.keySet().toArray(String[]::new),
        sums.values().stream().mapToLong(Long::longValue).toArray(),
        sums.keySet().stream()
            .mapToInt(name -> name.getBytes(UTF_8).length + BYTES_BESIDE_A_NAME)
            .sum());
  }

  /** Checks a name and an amount that a user has given, and adds them. */
  public Increments plus(String name, long amount) {
    int nameBytes = Checks.atMost(Checks.utf8(name, "name"), MAX_NAME_BYTES, "name").length;
    if (nameBytes == 0) {
      throw new IllegalArgumentException("name must not be empty");
    }
    checkExact(name, amount);
    int at = Arrays.binarySearch(names, name);
    if (at >= 0) {
      long[] sums = amounts.clone();
      sums[at] = checkExact(name, sums[at] + amount);
      return withAmounts(sums);
    } else if (names.length == MAX_NAMES) {
      throw new IllegalArgumentException(
          "an id can have "
              + MAX_NAMES
              + " names of increments, and "
              + Log.quote(name)
              + " is one more");
    }
    at = -at - 1;
    String[] moreNames = Arrays.copyOf(names, names.length + 1);
    long[] moreAmounts = Arrays.copyOf(amounts, amounts.length + 1);
    System.arraycopy(names, at, moreNames, at + 1, names.length - at);
    System.arraycopy(amounts, at, moreAmounts, at + 1, amounts.length - at);
    moreNames[at] = name;
    moreAmounts[at] = amount;
    return new Increments(moreNames, moreAmounts, size + nameBytes + BYTES_BESIDE_A_NAME);
  }

  private static long checkExact(String name, long amount) {
    if (amount > MAX_SUM || amount < -MAX_SUM) {
      throw new IllegalArgumentException(
          "amount must be within 2^53 of zero for a sum to be exact, but that of "
              + Log.quote(name)
              + " is "
              + amount);
    }
    return amount;
  }

  /** The same names with other amounts, which nothing may change afterwards. */
  public Increments withAmounts(long[] newAmounts) {
    return new Increments(names, newAmounts, size);
  }

  public int count() {
    return names.length;
  }

  public String name(int index) {
    return names[index];
  }

  public long amount(int index) {
    return amounts[index];
  }

  public boolean hasNamesOf(Increments other) {
    return Arrays.equals(names, other.names);
  }

  /** The bytes that it takes in a write. */
  public int size() {
    return size;
  }

  public Map<String, Long> asMap() {
    Map<String, Long> map = new LinkedHashMap<>();
    for (int i = 0; i < names.length; i++) {
      map.put(names[i], amounts[i]);
    }
    return Collections.unmodifiableMap(map);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Increments that
        && hasNamesOf(that)
        && Arrays.equals(amounts, that.amounts);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(names) + Arrays.hashCode(amounts);
  }
}
