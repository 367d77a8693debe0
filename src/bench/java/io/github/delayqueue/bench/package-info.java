/**
 * The benchmark, which {@code mvn -q -Pbench} runs. Contenders take turns within each round, on one
 * server, and are compared round by round. That is why it does without JMH, whose forks run one
 * after another.
 */
@NullMarked
package io.github.delayqueue.bench;

import org.jspecify.annotations.NullMarked;
