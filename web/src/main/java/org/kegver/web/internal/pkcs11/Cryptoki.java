package org.kegver.web.internal.pkcs11;

import com.sun.jna.Function;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.kegver.InputException;
import org.kegver.sibling.base.Bytes;

/**
 * The few calls of PKCS#11 2.40 that a CA needs. Java's own provider cannot be initialized again
 * once a token has gone, nor find a key that has no certificate beside it.
 *
 * <p>On the supported platforms, a CK_ULONG and a pointer are both a word of 8 bytes.
 */
final class Cryptoki {
  private static final int WORD = Long.BYTES;
  private static final long NULL = 0;
  private static final long CKF_OS_LOCKING_OK = 2;
  private static final long CKF_RW_SESSION = 2;
  private static final long CKF_SERIAL_SESSION = 4;
  private static final long CKU_USER = 1;
  private static final long CKR_PIN_INCORRECT = 0xa0;
  private static final long CKR_PIN_LOCKED = 0xa4;
  private static final long CKR_USER_ALREADY_LOGGED_IN = 0x100;
  private static final long CKR_CRYPTOKI_ALREADY_INITIALIZED = 0x191;
  private static final int TOKEN_INFO_BYTES = 256;
  private static final int TOKEN_LABEL_BYTES = 32;
  private static final int TOKEN_FLAGS_OFFSET = 96;

  /** Room for a signature or a public attribute of any RSA or EC key. */
  private static final int MAX_VALUE_BYTES = 4096;

  /** A function, with its place in CK_FUNCTION_LIST. */
  private enum Entry {
    INITIALIZE(0),
    FINALIZE(1),
    GET_SLOT_LIST(4),
    GET_TOKEN_INFO(6),
    OPEN_SESSION(12),
    LOGIN(18),
    GET_ATTRIBUTE_VALUE(24),
    FIND_OBJECTS_INIT(26),
    FIND_OBJECTS(27),
    FIND_OBJECTS_FINAL(28),
    SIGN_INIT(42),
    SIGN(43),
    GENERATE_KEY_PAIR(59);

    private final int place;

    Entry(int place) {
      this.place = place;
    }
  }

  /** A slot with a token in it. */
  record Slot(long id, String label, long flags) {}

  /** One CK_ATTRIBUTE. */
  record Attribute(long type, Bytes value) {
    static Attribute of(long type, boolean value) {
      return new Attribute(type, Bytes.fromHex(value ? "01" : "00"));
    }

    static Attribute of(long type, long value) {
      return new Attribute(
          type,
          Bytes.of(
              ByteBuffer.allocate(WORD).order(ByteOrder.nativeOrder()).putLong(value).array()));
    }
  }

  /** JNA unloads a library that nothing refers to. */
  private final NativeLibrary library;

  private final Pointer functions;

  Cryptoki(Path file) {
    try {
      if (Native.LONG_SIZE != WORD) {
        throw new InputException("PKCS#11 needs a 64-bit Linux or Unix");
      }
      library = NativeLibrary.getInstance(file.toString());
      PointerByReference list = new PointerByReference();
      if (library.getFunction("C_GetFunctionList").invokeLong(new Object[] {list}) != 0) {
        throw new InputException(file + " gives no list of PKCS#11 functions");
      }
      functions = list.getValue();
    } catch (LinkageError e) {
      List<String> lines = String.valueOf(e.getMessage()).lines().limit(2).toList();
      throw new InputException(
          file + " cannot be loaded as a PKCS#11 library: " + String.join(" ", lines));
    }
  }

  /** Does nothing if the library is initialized already. */
  void initialize() {
    long[] arguments = {0, 0, 0, 0, CKF_OS_LOCKING_OK, 0};
    long result = invoke(Entry.INITIALIZE, (Object) arguments);
    check(Entry.INITIALIZE, result == CKR_CRYPTOKI_ALREADY_INITIALIZED ? 0 : result);
  }

  /** Ends all sessions. A failure leaves nothing else to try, so it is ignored. */
  void finish() {
    invoke(Entry.FINALIZE, NULL);
  }

  List<Slot> slots() {
    long[] count = {0};
    call(Entry.GET_SLOT_LIST, (byte) 1, NULL, count);
    long[] ids = new long[Math.toIntExact(count[0]) + 1];
    call(Entry.GET_SLOT_LIST, (byte) 1, ids, count);
    return Arrays.stream(ids).limit(count[0]).mapToObj(this::slot).toList();
  }

  long openSession(Slot slot, boolean writes) {
    long[] session = {0};
    long flags = CKF_SERIAL_SESSION | (writes ? CKF_RW_SESSION : 0);
    call(Entry.OPEN_SESSION, slot.id(), flags, NULL, NULL, session);
    return session[0];
  }

  /** Returns false if the token calls the PIN wrong, malformed, expired or locked. */
  boolean login(long session, char[] pin) {
    byte[] text = new String(pin).getBytes(StandardCharsets.UTF_8);
    long result = invoke(Entry.LOGIN, session, CKU_USER, text, (long) text.length);
    if (result >= CKR_PIN_INCORRECT && result <= CKR_PIN_LOCKED) {
      return false;
    }
    check(Entry.LOGIN, result == CKR_USER_ALREADY_LOGGED_IN ? 0 : result);
    return true;
  }

  /** At most two of the objects that match, which is enough to notice an ambiguous label. */
  List<Long> find(long session, List<Attribute> wanted) {
    long[] found = new long[2];
    long[] count = {0};
    try (Memory template = template(wanted)) {
      call(Entry.FIND_OBJECTS_INIT, session, template, (long) wanted.size());
      call(Entry.FIND_OBJECTS, session, found, (long) found.length, count);
      call(Entry.FIND_OBJECTS_FINAL, session);
    }
    return Arrays.stream(found).limit(count[0]).boxed().toList();
  }

  Attribute read(long session, long object, long type) {
    Attribute room = new Attribute(type, Bytes.of(new byte[MAX_VALUE_BYTES]));
    try (Memory template = template(List.of(room))) {
      call(Entry.GET_ATTRIBUTE_VALUE, session, object, template, 1L);
      int length = Math.toIntExact(template.getLong(2L * WORD));
      return new Attribute(type, Bytes.of(template.getByteArray(3L * WORD, length)));
    }
  }

  byte[] sign(long session, long mechanism, long key, byte[] input) {
    byte[] signature = new byte[MAX_VALUE_BYTES];
    long[] length = {signature.length};
    call(Entry.SIGN_INIT, session, new long[] {mechanism, 0, 0}, key);
    call(Entry.SIGN, session, input, (long) input.length, signature, length);
    return Arrays.copyOf(signature, Math.toIntExact(length[0]));
  }

  void generate(long session, long mechanism, List<Attribute> open, List<Attribute> secret) {
    try (Memory openTemplate = template(open);
        Memory secretTemplate = template(secret)) {
      call(
          Entry.GENERATE_KEY_PAIR,
          session,
          new long[] {mechanism, 0, 0},
          openTemplate,
          (long) open.size(),
          secretTemplate,
          (long) secret.size(),
          new long[1],
          new long[1]);
    }
  }

  /** A token that does not answer gets no label, so that it cannot hide those in other slots. */
  private Slot slot(long id) {
    try (Memory info = new Memory(TOKEN_INFO_BYTES)) {
      if (invoke(Entry.GET_TOKEN_INFO, id, info) != 0) {
        return new Slot(id, "", 0);
      }
      String label = new String(info.getByteArray(0, TOKEN_LABEL_BYTES), StandardCharsets.UTF_8);
      return new Slot(
          id, label.replace('\0', ' ').stripTrailing(), info.getLong(TOKEN_FLAGS_OFFSET));
    }
  }

  /** An array of CK_ATTRIBUTE, followed in the same memory by the values that it points at. */
  private static Memory template(List<Attribute> attributes) {
    long next = 3L * WORD * attributes.size();
    Memory memory = new Memory(next + attributes.stream().mapToLong(Cryptoki::room).sum());
    long head = 0;
    for (Attribute attribute : attributes) {
      byte[] value = attribute.value().toArray();
      memory.setLong(head, attribute.type());
      memory.setLong(head + WORD, Pointer.nativeValue(memory) + next);
      memory.setLong(head + 2L * WORD, value.length);
      memory.write(next, value, 0, value.length);
      head += 3L * WORD;
      next += room(attribute);
    }
    return memory;
  }

  /** Whole words, so that each value is aligned. */
  private static long room(Attribute attribute) {
    return (attribute.value().length() / WORD + 1L) * WORD;
  }

  private void call(Entry entry, Object... arguments) {
    check(entry, invoke(entry, arguments));
  }

  /** The list begins with its version, in a word of its own. */
  private long invoke(Entry entry, Object... arguments) {
    return Function.getFunction(functions.getPointer((entry.place + 1L) * WORD))
        .invokeLong(arguments);
  }

  private void check(Entry entry, long result) {
    if (result != 0) {
      throw new TokenException(
          "%s answered %s with the PKCS#11 error 0x%x".formatted(library.getName(), entry, result));
    }
  }
}
