package io.github.delayqueue.support;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import redis.clients.jedis.HostAndPort;

/** A loopback TCP proxy before one server, which fails in the ways that a network does. */
public final class FaultProxy implements AutoCloseable {
  private static final String SCRIPT_CALL = "EVAL";
  private static final int BUFFER_BYTES = 16_384;
  private static final int BACKLOG = 256;

  private final HostAndPort target;
  private final ServerSocket listener;
  private final Set<Link> links = ConcurrentHashMap.newKeySet();
  private final AtomicInteger repliesToDrop = new AtomicInteger();
  private final AtomicInteger droppedReplies = new AtomicInteger();
  private final AtomicInteger requestsToHold = new AtomicInteger();
  private final Queue<Link> held = new ConcurrentLinkedQueue<>();
  private boolean swallowing;

  private FaultProxy(HostAndPort target, ServerSocket listener) {
    this.target = target;
    this.listener = listener;
  }

  public static FaultProxy start(HostAndPort target) {
    try {
      FaultProxy proxy = new FaultProxy(target, new ServerSocket(0, BACKLOG, PortClaim.LOOPBACK));
      spawn(proxy::accept);
      return proxy;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public HostAndPort address() {
    return new HostAndPort(PortClaim.HOST, listener.getLocalPort());
  }

  /** Closes every open connection at both ends. New ones are accepted as before. */
  public synchronized void cutConnections() {
    links.forEach(Link::close);
  }

  /**
   * While on, traffic is read and thrown away, and nothing is closed. Every connection that is open
   * at some moment of that time stays dead for good.
   */
  public synchronized void swallow(boolean on) {
    swallowing = on;
    if (on) {
      links.forEach(link -> link.swallowed = true);
    }
  }

  /**
   * Lets the next {@code n} requests that contain EVAL (so EVALSHA too) reach the server, and keeps
   * their replies back. Such a connection stays open and silent, since a later reply would be taken
   * for the lost one. A lost NOSCRIPT counts, so run a script once before losing its reply.
   */
  public void dropNextReplies(int n) {
    repliesToDrop.set(n);
  }

  /** Returns how many replies {@link #dropNextReplies} has kept back since the start. */
  public int droppedReplies() {
    return droppedReplies.get();
  }

  /**
   * Keeps the next {@code n} requests that contain EVAL from the server, until {@link
   * #deliverHeldRequests}. Their clients hear nothing, and may close their connections meanwhile.
   */
  public void holdNextRequests(int n) {
    requestsToHold.set(n);
  }

  /** Returns how many requests are being held. */
  public int heldRequests() {
    return held.size();
  }

  /** Sends the held requests, and returns the start of the server's answer to each. */
  public List<String> deliverHeldRequests() throws InterruptedException {
    List<String> answers = new ArrayList<>();
    for (Link link = held.poll(); link != null; link = held.poll()) {
      answers.add(link.deliver());
    }
    return answers;
  }

  @Override
  public synchronized void close() {
    closeQuietly(listener);
    cutConnections();
  }

  private void accept() {
    while (!listener.isClosed()) {
      try {
        admit(new Link(listener.accept()));
      } catch (IOException e) {
        if (!listener.isClosed()) {
          throw new UncheckedIOException(e);
        }
      }
    }
  }

  private synchronized void admit(Link link) {
    if (listener.isClosed()) {
      link.close();
      return;
    }
    link.swallowed = swallowing;
    links.add(link);
    spawn(link::carryRequests);
  }

  private static boolean takeOne(AtomicInteger count) {
    return count.getAndUpdate(n -> Math.max(0, n - 1)) > 0;
  }

  private static void spawn(Runnable work) {
    Thread thread = new Thread(work, "fault-proxy");
    thread.setDaemon(true);
    thread.start();
  }

  private static void closeQuietly(Closeable socket) {
    try {
      socket.close();
    } catch (IOException ignored) {
      // The socket is of no more use either way.
    }
  }

  /** One client's connection, and ours to the server on its behalf. */
  private final class Link {
    private final Socket client;
    private final Socket server = new Socket();
    private volatile boolean swallowed;
    private volatile boolean muted;
    private final CompletableFuture<Void> replyDropped = new CompletableFuture<>();
    private volatile ByteArrayOutputStream heldRequest;
    private final BlockingQueue<String> lateAnswer = new LinkedBlockingQueue<>();

    Link(Socket client) {
      this.client = client;
    }

    void carryRequests() {
      try {
        if (!swallowed) {
          client.setTcpNoDelay(true);
          server.setTcpNoDelay(true);
          server.connect(new InetSocketAddress(target.getHost(), target.getPort()));
          spawn(this::carryReplies);
        }
        byte[] buffer = new byte[BUFFER_BYTES];
        InputStream in = client.getInputStream();
        // The end of the last read, as the command's name may be split over two.
        String tail = "";
        for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
          if (swallowed) {
            continue;
          }
          if (!muted && heldRequest == null && repliesToDrop.get() + requestsToHold.get() > 0) {
            String text = tail + new String(buffer, 0, length, ISO_8859_1);
            tail = text.substring(Math.max(0, text.length() - SCRIPT_CALL.length() + 1));
            muted = text.contains(SCRIPT_CALL) && takeOne(repliesToDrop);
            if (!muted && text.contains(SCRIPT_CALL) && takeOne(requestsToHold)) {
              heldRequest = new ByteArrayOutputStream();
              held.add(this);
            }
          }
          (heldRequest == null ? server.getOutputStream() : heldRequest).write(buffer, 0, length);
        }
      } catch (IOException ignored) {
        // A reset ends the link just as an orderly close does.
      } finally {
        // A slow reply must still arrive and be counted after its client has given up.
        if (muted) {
          var unused = replyDropped.thenRun(this::passOnClose);
        } else {
          passOnClose();
        }
      }
    }

    private void carryReplies() {
      try {
        byte[] buffer = new byte[BUFFER_BYTES];
        InputStream in = server.getInputStream();
        for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
          if (muted && !replyDropped.isDone()) {
            droppedReplies.incrementAndGet();
            replyDropped.complete(null);
          }
          if (heldRequest != null) {
            lateAnswer.add(new String(buffer, 0, length, ISO_8859_1));
          } else if (!muted && !swallowed) {
            client.getOutputStream().write(buffer, 0, length);
          }
        }
      } catch (IOException ignored) {
        // A reset ends the link just as an orderly close does.
      } finally {
        passOnClose();
      }
    }

    String deliver() throws InterruptedException {
      try {
        heldRequest.writeTo(server.getOutputStream());
        return Objects.requireNonNullElse(lateAnswer.poll(10, TimeUnit.SECONDS), "no answer");
      } catch (IOException e) {
        return "no connection";
      } finally {
        close();
      }
    }

    private void passOnClose() {
      if (!swallowed && heldRequest == null) {
        close();
      }
    }

    void close() {
      closeQuietly(client);
      closeQuietly(server);
      links.remove(this);
    }
  }
}
