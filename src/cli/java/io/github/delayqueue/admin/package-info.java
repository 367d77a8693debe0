/**
 * Finds, inspects, repairs and moves queues. It returns records, and knows no terminal. Start at
 * {@link io.github.delayqueue.admin.Catalog}. These classes are not released.
 */
@NullMarked
package io.github.delayqueue.admin;

import org.jspecify.annotations.NullMarked;
