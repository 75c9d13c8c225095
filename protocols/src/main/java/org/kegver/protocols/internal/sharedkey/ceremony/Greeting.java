package org.kegver.protocols.internal.sharedkey.ceremony;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.kegver.protocols.internal.sharedkey.run.Coins;
import org.kegver.protocols.internal.sharedkey.run.PartyInRun;
import org.kegver.protocols.internal.sharedkey.run.PlainRounds;
import org.kegver.protocols.internal.transport.message.FramedLink;
import org.kegver.protocols.internal.transport.message.MessageReader;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.protocols.sibling.failure.CheatingException;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.proof.FramedHash;

/**
 * The first two rounds. The servers compare their terms, choose the run's identifier by a coin
 * toss, and check that each server sent the same greeting to all the others.
 *
 * @param extras what each server added to its greeting
 */
public record Greeting<T>(PartyInRun member, List<T> extras) {
  private static final int HASH_BYTES = 32;

  /** The longest term is a CA's name, of 200 characters in UTF-8. */
  private static final int TERM_BYTES = 800;

  private record Hello<T>(Bytes promise, T extra) {}

  private record Echo(Bytes nonce, List<Bytes> heard) {}

  public static <T> Greeting<T> hold(
      FramedLink link,
      AgreedTerms terms,
      Bytes extra,
      MessageReader.Decoder<T> extraDecoder,
      SecureRandom random) {
    PlainRounds rounds = new PlainRounds(link);
    int size = link.names().size();
    Bytes nonce = Coins.newSeed(random);
    MessageWriter hello = new MessageWriter();
    terms.named().values().forEach(hello::text);
    List<Bytes> hellos =
        rounds.toAll("greeting", hello.fixed(promise(link.self(), nonce)).fixed(extra).toBytes());
    List<Hello<T>> read =
        decode(
            link,
            hellos,
            server ->
                in -> {
                  compare(link.names().get(server), terms, in);
                  return new Hello<>(in.fixed(HASH_BYTES), extraDecoder.decode(in));
                });

    List<Bytes> heard = hellos.stream().map(Bytes::sha256).toList();
    List<Echo> echoes =
        decode(
            link,
            rounds.toAll(
                "echo", new MessageWriter().fixed(nonce).fixed(Bytes.concat(heard)).toBytes()),
            server ->
                in ->
                    new Echo(
                        in.fixed(Coins.SEED_BYTES), in.list(size, item -> item.fixed(HASH_BYTES))));
    FramedHash run = FramedHash.label("shared/run");
    for (int server = 0; server < size; server++) {
      Echo echo = echoes.get(server);
      if (!read.get(server).promise().equals(promise(server, echo.nonce()))) {
        throw link.fault(server, "did not reveal the random bytes that it had committed to");
      }
      requireSame(link, server, echo.heard(), heard);
      run.add(heard.get(server)).add(echo.nonce());
    }
    PartyInRun member = new PartyInRun(run.hash(FramedLink.ID_BYTES), link.names(), link.self());
    link.enter(member.run());
    return new Greeting<>(member, read.stream().map(Hello::extra).toList());
  }

  private static void compare(String server, AgreedTerms terms, MessageReader in)
      throws FormatException {
    for (Map.Entry<String, String> term : terms.named().entrySet()) {
      String theirs = in.text(TERM_BYTES);
      if (!theirs.equals(term.getValue())) {
        throw new PeerException(
            "%s has the %s %s, but this server has \"%s\"; all servers need the same"
                .formatted(server, term.getKey(), Text.quote(theirs), term.getValue()));
      }
    }
  }

  /** Greetings are unsigned, so a mismatch may be the lie of either the greeter or the witness. */
  private static void requireSame(
      FramedLink link, int witness, List<Bytes> theirs, List<Bytes> ours) {
    for (int greeter = 0; greeter < ours.size(); greeter++) {
      if (!theirs.get(greeter).equals(ours.get(greeter))) {
        if (greeter == witness || greeter == link.self()) {
          throw link.fault(witness, "misreported a greeting");
        }
        throw new CheatingException(
            List.of(),
            link.names().get(witness)
                + " reports another greeting from "
                + link.names().get(greeter)
                + " than this server got; one of the two is lying");
      }
    }
  }

  private static Bytes promise(int server, Bytes nonce) {
    return FramedHash.label("shared/nonce")
        .add(BigInteger.valueOf(server))
        .add(nonce)
        .hash(HASH_BYTES);
  }

  private static <T> List<T> decode(
      FramedLink link, List<Bytes> messages, IntFunction<MessageReader.Decoder<T>> decoders) {
    List<T> values = new ArrayList<>();
    for (int server = 0; server < messages.size(); server++) {
      values.add(link.decode(server, "greeting", messages.get(server), decoders.apply(server)));
    }
    return values;
  }
}
