package org.kegver.web.internal.ledger;

import java.util.function.Consumer;

/** The chain's head while one transaction holds its lock, as the writes so far have left it. */
final class LockedHead {
  private final Statements statements;
  private Ledger.Head head;
  private Ledger.Head saved;
  private boolean checked;

  LockedHead(Statements statements, Ledger.Head head) {
    this.statements = statements;
    this.head = head;
    this.saved = head;
  }

  Statements statements() {
    return statements;
  }

  Ledger.Head get() {
    return head;
  }

  /** The lock keeps out all other writers, so what the first write checks holds for its group. */
  void checkOnce(Consumer<Ledger.Head> check) {
    if (!checked) {
      check.accept(head);
      checked = true;
    }
  }

  void moveTo(Ledger.Head next) {
    statements.add(
        "update ledger_head set seq = ?, hash = ? where id = 1", next.seq(), next.hash().hex());
    head = next;
  }

  /** Keeps all that was written so far, whatever the next write does. */
  void save() {
    statements.add("savepoint written");
    statements.flush();
    saved = head;
  }

  /** Removes all that was written since {@link #save}. */
  void undo() {
    statements.discard();
    statements.db().sql("rollback to savepoint written").update();
    head = saved;
  }
}
