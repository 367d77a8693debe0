package io.github.delayqueue;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** A subclass is part of the contract suite: its tests run unchanged on every topology. */
@Tag("contract")
@ParameterizedClass(name = "{0}")
@MethodSource("io.github.delayqueue.Topology#selected")
abstract class Contract extends QueueCase {
  @Parameter Topology topology;

  @Override
  Topology topology() {
    return topology;
  }
}
