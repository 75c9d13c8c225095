package org.kegver.protocols.internal.sharedkey.ceremony;

import org.kegver.protocols.internal.sharedkey.share.KeyShare;

/**
 * Where a server's share goes. It is stored in two steps, since all servers must succeed or none.
 */
public interface ShareStore {
  /** Stores the share durably, but not yet as one to use. */
  void prepare(KeyShare share);

  /** Removes what was prepared: no server will report success. */
  void discard();

  /** Makes it the server's share: every server has stored its own and will keep it. */
  void commit();

  /** A clause for when the prepared share must stay, since another server may have succeeded. */
  String adviceInDoubt();
}
