package io.github.delayqueue.bench;

import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.jobrunr.jobs.lambdas.JobRequest;
import org.jobrunr.jobs.lambdas.JobRequestHandler;
import org.jobrunr.jobs.mappers.JobMapper;
import org.jobrunr.scheduling.JobRequestScheduler;
import org.jobrunr.server.BackgroundJobServer;
import org.jobrunr.server.BackgroundJobServerConfiguration;
import org.jobrunr.storage.StorageProvider;
import org.jobrunr.storage.nosql.redis.JedisRedisStorageProvider;
import org.jobrunr.utils.mapper.gson.GsonJsonMapper;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisPool;
import redis.clients.jedis.JedisPoolConfig;

/**
 * JobRunr 7 on the same Redis, with everything in its favour: its jobs are enqueued already, so no
 * poll for scheduled jobs comes between, and its clock starts with its first job.
 */
// JobRunr 8 has no Redis storage, and that of 7 needs a JedisPool.
@SuppressWarnings({"deprecation", "removal"})
public final class JobRunrPeer {
  /** A request needs no analysis of a lambda, which is the slower way to make a job. */
  public static final class Nothing implements JobRequest {
    private static final long serialVersionUID = 1;

    @Override
    public Class<Handler> getJobRequestHandler() {
      return Handler.class;
    }
  }

  /** JobRunr makes one for each job. */
  public static final class Handler implements JobRequestHandler<Nothing> {
    @Override
    public void run(Nothing request) {
      RUNS.release();
    }
  }

  private static final Semaphore RUNS = new Semaphore(0);
  private static final int WORKERS = Integer.getInteger("bench.jobrunr.workers", 64);

  private final Rig rig;
  private final int count;

  JobRunrPeer(Rig rig, int count) {
    this.rig = rig;
    this.count = count;
  }

  Contender contender() {
    return new Contender(
        "JobRunr 7", WORKERS + " workers, each with a connection; keeps finished jobs", this::turn);
  }

  private Sample turn() throws Exception {
    rig.server.flush();
    JedisPoolConfig connections = new JedisPoolConfig();
    connections.setMaxTotal(WORKERS + 8);
    connections.setMaxIdle(WORKERS + 8);
    HostAndPort address = rig.server.address();
    try (JedisPool pool = new JedisPool(connections, address.getHost(), address.getPort());
        StorageProvider storage = new JedisRedisStorageProvider(pool)) {
      GsonJsonMapper json = new GsonJsonMapper();
      storage.setJobMapper(new JobMapper(json));
      new JobRequestScheduler(storage).enqueue(Stream.generate(Nothing::new).limit(count));
      BackgroundJobServer server =
          new BackgroundJobServer(
              storage,
              json,
              null,
              BackgroundJobServerConfiguration.usingStandardBackgroundJobServerConfiguration()
                  .andWorkerCount(WORKERS)
                  .andPollIntervalInSeconds(5));
      RUNS.drainPermits();
      server.start();
      try {
        RUNS.acquire();
        return rig.server.rate(
            () -> {
              RUNS.acquire(count - 1);
              return count - 1;
            });
      } finally {
        server.stop();
      }
    }
  }
}
