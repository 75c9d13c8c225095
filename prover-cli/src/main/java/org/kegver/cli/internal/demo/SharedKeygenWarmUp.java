package org.kegver.cli.internal.demo;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.ToIntBiFunction;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.protocols.sibling.SharedKeygen;

/** Loads the classes of shared key generation by making tiny keys in this process, on loopback. */
public final class SharedKeygenWarmUp {
  private static final List<String> NAMES = List.of("alice", "bob", "carol");

  private SharedKeygenWarmUp() {}

  public static void shareSmallKeys(Shell shell, ToIntBiFunction<Shell, String[]> kegver)
      throws IOException {
    SharedKeygen.allowTestSizes();
    generate(new DemoFolder(shell, kegver), NAMES, "");
    generate(new DemoFolder(shell, kegver), NAMES.subList(0, 2), " --semi-honest");
  }

  private static void generate(DemoFolder demo, List<String> names, String options)
      throws IOException {
    SharedDemoCommand.configure(demo, names, " --bits 512");
    Executor threads = task -> new Thread(task).start();
    names.stream()
        .map(name -> "shared keygen --wait 10 --dir " + name + options)
        .map(line -> CompletableFuture.supplyAsync(() -> demo.runQuietly(Exit.OK, line), threads))
        .toList()
        .forEach(CompletableFuture::join);
  }
}
