package org.kegver.protocols.internal.sharedkey.ceremony;

import org.kegver.protocols.internal.sharedkey.share.KeyShare;

/**
 * Where a server's share goes. It is stored in two steps, since all servers must succeed or none.
 */
public interface ShareStore {
  /** Stores the share durably, but marked as unconfirmed so that it is not used. */
  void prepare(KeyShare share);

  /** Removes the prepared share. It is called only when no server can report success. */
  void discard();

  /** Confirms the prepared share, once every server has stored its own and promised to keep it. */
  void commit();

  /** Advice for the operator if the prepared share must stay, as a peer may have succeeded. */
  String adviceInDoubt();
}
