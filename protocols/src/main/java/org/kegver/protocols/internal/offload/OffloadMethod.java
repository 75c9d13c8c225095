package org.kegver.protocols.internal.offload;

import io.grpc.MethodDescriptor;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.kegver.InputException;
import org.kegver.protocols.internal.transport.message.MessageReader;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.protocols.internal.transport.tls.ByteMethods;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.math.Integers;

/**
 * The gRPC methods that compute, and their messages. A base or a result is padded to the length of
 * its modulus, so that a message's length reveals nothing about its value.
 */
public enum OffloadMethod {
  MOD_EXP("ModExp", false),
  MOD_EXP_ARRAY("ModExpArray", true),
  CRT_EXP("CrtExp", false),
  CRT_ARRAY("CrtArray", true),
  MULTI_MOD_EXP_ARRAY("MultiModExpArray", true),
  HELD_KEY_ARRAY("HeldKeyArray", true);

  public static final String SERVICE = "kegver.offload.v1";
  public static final MethodDescriptor<Bytes, Bytes> MAX_MODULUS =
      ByteMethods.unary(SERVICE, "GetMaxModulusLen");
  public static final MethodDescriptor<Bytes, Bytes> METRICS =
      ByteMethods.unary(SERVICE, "Metrics");

  @SuppressWarnings("ImmutableEnumChecker")
  private final MethodDescriptor<Bytes, Bytes> method;

  private final boolean array;

  OffloadMethod(String name, boolean array) {
    this.method = ByteMethods.unary(SERVICE, name);
    this.array = array;
  }

  public static OffloadMethod of(Call call) {
    if (call instanceof Call.Powers) {
      return call.size() == 1 ? MOD_EXP : MOD_EXP_ARRAY;
    }
    if (call instanceof Call.SentKey) {
      return call.size() == 1 ? CRT_EXP : CRT_ARRAY;
    }
    return call instanceof Call.MultiPowers ? MULTI_MOD_EXP_ARRAY : HELD_KEY_ARRAY;
  }

  public MethodDescriptor<Bytes, Bytes> method() {
    return method;
  }

  public static Bytes writeCall(Call call) {
    MessageWriter out = new MessageWriter();
    if (of(call).array) {
      out.number(call.size());
    }
    if (call instanceof Call.Powers powers) {
      write(out, powers.modulus(), powers.exponent()).allBelow(powers.bases(), powers.modulus());
    } else if (call instanceof Call.MultiPowers multi) {
      for (Power power : multi.powers()) {
        write(out, power.modulus(), power.exponent()).below(power.base(), power.modulus());
      }
    } else if (call instanceof Call.Roots roots) {
      write(out, roots.publicKey().n(), roots.publicKey().e());
      if (roots instanceof Call.SentKey sent) {
        CrtKey key = sent.key();
        write(out, key.p(), key.q(), key.dp(), key.dq(), key.inverseOfQ());
      }
      out.allBelow(roots.values(), roots.publicKey().n());
    }
    return out.toBytes();
  }

  /** Reads a request to this method. No error quotes a number of it. */
  public Call readCall(Bytes request) throws FormatException {
    try {
      return MessageReader.whole(request, this::call);
    } catch (InputException e) {
      throw new FormatException(e.getMessage());
    }
  }

  public static Bytes writeResults(Call call, List<BigInteger> results) {
    MessageWriter out = new MessageWriter();
    for (int item = 0; item < results.size(); item++) {
      out.below(results.get(item), call.modulus(item));
    }
    return out.toBytes();
  }

  public static List<BigInteger> readResults(Call call, Bytes answer) throws FormatException {
    return MessageReader.whole(
        answer,
        in -> {
          List<BigInteger> results = new ArrayList<>();
          for (int item = 0; item < call.size(); item++) {
            results.add(in.below(call.modulus(item)));
          }
          return List.copyOf(results);
        });
  }

  private Call call(MessageReader in) throws FormatException {
    int count = array ? in.number(Integer.MAX_VALUE) : 1;
    CallLimits.requireLength(count);
    if (this == MULTI_MOD_EXP_ARRAY) {
      return new Call.MultiPowers(in.list(count, OffloadMethod::power));
    }
    BigInteger modulus = natural(in);
    BigInteger exponent = natural(in);
    if (this == MOD_EXP || this == MOD_EXP_ARRAY) {
      return new Call.Powers(in.allBelow(count, modulus), exponent, modulus);
    }
    RsaPublicKey publicKey = new RsaPublicKey(modulus, exponent);
    if (this == HELD_KEY_ARRAY) {
      return new Call.HeldKey(publicKey, in.allBelow(count, modulus));
    }
    CrtKey key =
        new CrtKey(publicKey, natural(in), natural(in), natural(in), natural(in), natural(in));
    return new Call.SentKey(key, in.allBelow(count, modulus));
  }

  private static Power power(MessageReader in) throws FormatException {
    BigInteger modulus = natural(in);
    BigInteger exponent = natural(in);
    return new Power(in.below(modulus), exponent, modulus);
  }

  /** Pads each number to whole 64-bit words, a length that a power's timing reveals anyway. */
  private static MessageWriter write(MessageWriter out, BigInteger... naturals) {
    for (BigInteger natural : naturals) {
      int words = natural.bitLength() / Long.SIZE + (natural.bitLength() % Long.SIZE > 0 ? 1 : 0);
      out.bytes(Integers.toUnsigned(natural, Math.max(1, words) * Long.BYTES));
    }
    return out;
  }

  private static BigInteger natural(MessageReader in) throws FormatException {
    int length = in.number(Integer.MAX_VALUE);
    CallLimits.require(
        length <= CallLimits.MAX_BITS / Byte.SIZE,
        "a number has at most " + CallLimits.MAX_BITS + " bits");
    return Integers.unsigned(in.fixed(length));
  }
}
