package org.kegver.web.internal.start;

import java.io.PrintStream;
import java.net.BindException;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.flywaydb.core.api.FlywayException;
import org.kegver.InputException;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.issuer.PublicPorts;
import org.kegver.web.internal.pkcs11.TokenException;
import org.springframework.beans.BeansException;
import org.springframework.beans.factory.BeanCreationException;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.http.HttpStatus;

/** Finds the one line that an operator needs among the causes of a failed start. */
final class StartFailures {
  private static final int BAD_INPUT = 2;
  private static final int NETWORK = 3;
  private static final int BUG = 70;

  private StartFailures() {}

  /** Returns the exit status. */
  static int report(Throwable failure, PrintStream err) {
    List<Throwable> causes =
        Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(64).toList();
    Optional<String> own = ownMistake(causes);
    Optional<String> outside =
        first(causes, BindException.class)
            .map(
                e ->
                    "cannot listen: "
                        + e.getMessage()
                        + "; choose another --port or server.address")
            .or(() -> first(causes, PublicPorts.TakenException.class).map(Exception::getMessage))
            .or(() -> first(causes, TokenException.class).map(Exception::getMessage))
            .or(() -> first(causes, SQLException.class).map(StartFailures::database))
            .or(
                () ->
                    first(causes, Refusal.class)
                        .filter(refusal -> refusal.status() == HttpStatus.SERVICE_UNAVAILABLE)
                        .map(Refusal::getMessage))
            .or(() -> first(causes, FlywayException.class).map(StartFailures::tables))
            .or(() -> provider(causes));
    if (own.isEmpty() && outside.isEmpty()) {
      err.println("kegver: this is a bug in KEGVER; please report it with the lines below");
      failure.printStackTrace(err);
      return BUG;
    }
    err.println("kegver: " + Text.printable(own.or(() -> outside).orElseThrow()));
    return own.isPresent() ? BAD_INPUT : NETWORK;
  }

  private static Optional<String> ownMistake(List<Throwable> causes) {
    return first(causes, InputException.class)
        .map(InputException::getMessage)
        .or(
            () ->
                first(causes, UnboundConfigurationPropertiesException.class)
                    .map(
                        e ->
                            "there is no such setting: "
                                + e.getUnboundProperties().stream()
                                    .map(unknown -> unknown.getName().toString())
                                    .collect(Collectors.joining(", "))))
        .or(
            () ->
                first(causes, org.springframework.boot.context.properties.bind.BindException.class)
                    .map(e -> "the setting " + e.getName() + " has a value that it cannot take"));
  }

  private static String database(SQLException e) {
    // H2's code for a file that another process has locked.
    return "90020".equals(e.getSQLState())
        ? "another kegver serve is using this data folder; stop the service first. Several instances need PostgreSQL"
        : "the database cannot be used: " + firstLine(e);
  }

  private static String tables(FlywayException e) {
    return "the database cannot be used, perhaps as it has the tables of a later KEGVER or of another program: "
        + firstLine(e);
  }

  /** Spring asks each provider for its configuration while it makes this bean. */
  private static Optional<String> provider(List<Throwable> causes) {
    return causes.stream()
        .dropWhile(
            cause ->
                !(cause instanceof BeanCreationException failed
                    && "clientRegistrationRepository".equals(failed.getBeanName())))
        .filter(cause -> !(cause instanceof BeansException))
        .limit(2)
        .map(StartFailures::firstLine)
        .reduce((what, why) -> what + ": " + why)
        .map(text -> "the sign-in provider cannot be used: " + text);
  }

  private static String firstLine(Throwable e) {
    return String.valueOf(e.getMessage()).lines().findFirst().orElse("");
  }

  private static <T extends Throwable> Optional<T> first(List<Throwable> causes, Class<T> type) {
    return causes.stream().filter(type::isInstance).map(type::cast).findFirst();
  }
}
