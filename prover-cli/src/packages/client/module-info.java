/**
 * The command and its libraries as one module, which jlink puts into the client's runtime. Only
 * there does an archive of their classes survive being copied to another host.
 */
open module org.kegver.cli {
  requires java.logging;
  requires java.naming;
  requires java.net.http;
  requires java.xml;
  requires jdk.crypto.ec;

  // A module with an export is loaded without --module, as the archived module graph expects.
  exports org.kegver.cli.internal;

  uses org.kegver.sibling.math.Arithmetic.Provider;
  uses com.github.mizosoft.methanol.BodyDecoder.Factory;

  provides org.kegver.sibling.math.Arithmetic.Provider with
      org.kegver.openssl.internal.OpenSslProvider;
}
