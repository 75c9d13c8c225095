package org.kegver.cli.internal.shell;

/** Exit statuses. Where several apply, the highest wins. */
public final class Exit {
  public static final int OK = 0;
  public static final int REJECTED = 1;
  public static final int BAD_INPUT = 2;
  public static final int PEER_FAILED = 3;
  public static final int BUG = 70;

  private Exit() {}
}
