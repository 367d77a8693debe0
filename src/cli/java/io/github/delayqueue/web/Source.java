package io.github.delayqueue.web;

import io.github.delayqueue.admin.Catalog;
import io.github.delayqueue.admin.Failure;
import io.github.delayqueue.admin.Monitor;

/** The Redis that the dashboard shows. */
public interface Source {
  /** Its address, with no password. */
  String server();

  /** The key prefix of the queues that can be opened. */
  String keyPrefix();

  /** Connects, if no earlier call could. */
  Catalog catalog(Monitor monitor);

  /** Tells the operator who started the dashboard. */
  void warn(String sentence);

  /** What an exception means for the operator. */
  Failure explain(Throwable error);
}
