package org.kegver.protocols.internal.offload.server;

import io.grpc.Status;
import io.grpc.StatusException;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.LongSupplier;
import org.kegver.protocols.internal.offload.CallLimits;

/**
 * The items that wait for a worker. The next item always belongs to the client that has had the
 * least work done, so clients get equal time whatever the number and size of their items.
 */
final class FairQueue {
  private static final double NANOS_PER_SECOND = 1e9;

  record Item(QueuedCall job, int index) {}

  /** One client's queue and accounts. Work is counted in {@link CallLimits#UNIT}s. */
  private final class Lane {
    final Deque<QueuedCall> jobs = new ArrayDeque<>();
    int waiting;
    double served;
    double credit = settings.rate();
    long creditedAt = nanos.getAsLong();
  }

  private final OffloadServerSettings settings;
  private final LongSupplier nanos;

  /**
   * Each client that has called has a lane. Only pinned clients can call, so the map is bounded.
   */
  private final Map<String, Lane> lanes = new HashMap<>();

  private final PriorityQueue<Lane> active =
      new PriorityQueue<>(Comparator.comparingDouble(lane -> lane.served));
  private int waiting;

  /** The work total of the lane served last. A lane that was idle restarts no lower than this. */
  private double level;

  FairQueue(OffloadServerSettings settings, LongSupplier nanos) {
    this.settings = settings;
    this.nanos = nanos;
  }

  /**
   * Takes a whole job or none of it.
   *
   * @throws StatusException RESOURCE_EXHAUSTED, past the client's rate or its part of the queue
   */
  synchronized void offer(String client, QueuedCall job) throws StatusException {
    Lane lane = lanes.computeIfAbsent(client, unused -> new Lane());
    // A client may queue no more items than it leaves free, so a flood leaves room for others.
    if (lane.waiting + job.waiting() > settings.queue() - waiting - job.waiting()) {
      throw Status.RESOURCE_EXHAUSTED.withDescription("the queue is full").asException();
    }
    long now = nanos.getAsLong();
    double earned = (now - lane.creditedAt) / NANOS_PER_SECOND * settings.rate();
    lane.credit = Math.min(settings.rate(), lane.credit + earned);
    lane.creditedAt = now;
    // A job may overdraw the credit. Otherwise one that costs over a second's worth never runs.
    if (lane.credit <= 0) {
      throw Status.RESOURCE_EXHAUSTED
          .withDescription("this client is over its rate of " + settings.rate() + " a second")
          .asException();
    }
    lane.credit -= units(job.workLeft());
    if (lane.jobs.isEmpty()) {
      lane.served = Math.max(lane.served, level);
      active.add(lane);
    }
    lane.jobs.add(job);
    count(lane, job.waiting());
    for (int i = Math.min(job.waiting(), settings.workers()); i > 0; i--) {
      notify();
    }
  }

  synchronized Item take() throws InterruptedException {
    while (active.isEmpty()) {
      wait();
    }
    Lane lane = active.remove();
    QueuedCall job = lane.jobs.element();
    Item item = new Item(job, job.taken++);
    count(lane, -1);
    level = lane.served;
    lane.served += units(job.call.work(item.index()));
    if (job.waiting() == 0) {
      lane.jobs.remove();
    }
    if (!lane.jobs.isEmpty()) {
      active.add(lane);
    }
    return item;
  }

  /** Removes a job's remaining items from the queue, and refunds their credit. */
  synchronized void withdraw(String client, QueuedCall job) {
    Lane lane = lanes.get(client);
    if (lane != null && lane.jobs.remove(job)) {
      count(lane, -job.waiting());
      lane.credit += units(job.workLeft());
      if (lane.jobs.isEmpty()) {
        active.remove(lane);
      }
    }
  }

  synchronized int waiting() {
    return waiting;
  }

  private void count(Lane lane, int items) {
    lane.waiting += items;
    waiting += items;
  }

  private static double units(long work) {
    return (double) work / CallLimits.UNIT;
  }
}
