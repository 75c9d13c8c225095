package org.kegver.cli.internal;

import org.kegver.cli.internal.ca.TicketIssueCommand;
import org.kegver.cli.internal.key.TicketAskCommand;
import org.kegver.cli.internal.shell.CommandGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The groups that have no package of their own. */
final class CommandGroups {
  private CommandGroups() {}

  @Command(
      name = "kegver",
      description = "Makes keys jointly with a certificate authority (CA), and verifies them.",
      footer = {
        "",
        "New here? Run: kegver demo",
        "In the full archive, `kegver warm-up` makes every command start sooner.",
        "Exit status: 0 done, 1 rejected, 2 wrong usage or a bad file of yours,",
        "3 the network or the service failed, 70 a bug."
      },
      mixinStandardHelpOptions = true,
      sortOptions = false,
      sortSynopsis = false,
      scope = ScopeType.INHERIT)
  static final class Root extends CommandGroup {}

  @Command(
      name = "ticket",
      description = "The online mode by files, for a machine with no network.",
      footer = {
        "",
        "The user runs `kegver ticket ask`, the CA answers with `kegver ticket issue`,",
        "and the user finishes with `kegver request --state FILE --ticket FILE`."
      },
      subcommands = {TicketAskCommand.class, TicketIssueCommand.class})
  static final class TicketGroup extends CommandGroup {}
}
