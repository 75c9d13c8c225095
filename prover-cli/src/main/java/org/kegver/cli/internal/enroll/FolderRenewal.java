package org.kegver.cli.internal.enroll;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.kegver.InputException;
import org.kegver.cli.internal.remote.BearerSecrets;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.PasswordOptions;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.cli.internal.shell.UserCommand;
import org.kegver.client.sibling.CertificateFolder;
import org.kegver.client.sibling.FolderSearch;
import org.kegver.client.sibling.RememberedReload;
import org.kegver.client.sibling.ServiceException;
import org.kegver.sibling.io.FileErrors;
import org.kegver.sibling.pkix.Certificate;

/** One run of {@code kegver renew} on one folder. It prints what happens, failures included. */
final class FolderRenewal implements CertificateFolder.RenewalListener {
  private final Shell shell;
  private final RenewCommand given;
  private final Path name;
  private final Path path;
  private final RememberedReload remembered;
  private boolean reloadFailed;

  FolderRenewal(Shell shell, RenewCommand given, Path name) {
    this.shell = shell;
    this.given = given;
    this.name = name;
    this.path = shell.resolve(name);
    this.remembered = new RememberedReload(path);
  }

  /** Returns the exit status. */
  int run() {
    int status = Exit.OK;
    try {
      Optional<String> owner =
          given.folders.all ? FolderSearch.userToRenewAs(path) : Optional.empty();
      if (owner.isPresent()) {
        return new RenewalAsOwner(shell, owner.orElseThrow(), given.options()).run(path);
      }
      renew();
    } catch (InputException e) {
      shell.error(about(e.getMessage()));
      status = Exit.BAD_INPUT;
    } catch (ServiceException e) {
      shell.error(about(e.getMessage()));
      status = e instanceof ServiceException.Refused ? Exit.REJECTED : Exit.PEER_FAILED;
    }
    return Math.max(status, reloadFailed ? Exit.BAD_INPUT : Exit.OK);
  }

  @Override
  public void requested(String why) {
    shell.print(about("The service asks for a renewal: " + why));
  }

  @Override
  public void renewed(Certificate certificate) {
    shell.print(
        "Renewed %s: serial %s, expires %s"
            .formatted(name, certificate.serialHex(), certificate.notAfter()));
  }

  private void renew() {
    if (given.rememberReload && given.reload != null) {
      remembered.write(given.reload);
    } else if (given.forgetReload) {
      remembered.forget();
    }
    CertificateFolder folder = folder(given.passwords);
    // A password for some of the folders must not encrypt the keys of the others.
    CertificateFolder used =
        given.folders.areSeveral() && folder.hasPlainKey() ? folder(new PasswordOptions()) : folder;
    used.renewWith(() -> given.ca.address(shell, used), this::options, this);
  }

  private CertificateFolder folder(PasswordOptions passwords) {
    return new CertificateFolder(given.ca.context(shell, passwords), path);
  }

  private CertificateFolder.RenewalOptions options() {
    return new CertificateFolder.RenewalOptions(
        given.folders.margin(),
        given.force,
        given.keepKey,
        given.keyType,
        given.reload != null || remembered.exists() ? this::reload : null,
        Optional.ofNullable(given.jwtFile).map(file -> BearerSecrets.jwt(shell, file)));
  }

  private Optional<String> reload() {
    Optional<UserCommand.Failure> failure = runReload();
    reloadFailed = failure.isPresent();
    if (failure.isEmpty()) {
      if (given.watch) {
        shell.print("Reloaded " + name);
      }
      return Optional.empty();
    }
    String message =
        "the new certificate is in place, but %s %s; the next run tries it again"
            .formatted(
                given.reload != null ? "--reload" : "the remembered reload command",
                failure.orElseThrow().what());
    shell.error(about(message));
    failure.orElseThrow().showOutput(shell);
    return Optional.of(message);
  }

  private Optional<UserCommand.Failure> runReload() {
    Map<String, String> variables = Map.of("KEGVER_DIR", path.toAbsolutePath().toString());
    try {
      // A remembered command must not depend on where a later run happens to start.
      return given.reload != null
          ? UserCommand.run(given.reload, shell.resolve(Path.of("")), variables)
          : UserCommand.run(remembered.read(), path, variables);
    } catch (InputException e) {
      return Optional.of(new UserCommand.Failure("was not run, as " + e.getMessage(), ""));
    } catch (IOException e) {
      return Optional.of(new UserCommand.Failure("cannot be run: " + FileErrors.cause(e), ""));
    }
  }

  private String about(String message) {
    return given.folders.areSeveral() && !message.startsWith(name.toString())
        ? name + ": " + message
        : message;
  }
}
