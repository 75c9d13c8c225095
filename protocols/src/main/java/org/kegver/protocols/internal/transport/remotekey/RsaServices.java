package org.kegver.protocols.internal.transport.remotekey;

import java.security.AlgorithmParameters;
import java.security.GeneralSecurityException;
import java.security.Provider;
import java.security.ProviderException;
import java.security.spec.AlgorithmParameterSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a JCA provider of {@link OpaqueKey}s offers. */
public final class RsaServices {
  private static final String SIGNATURE = "Signature";
  private static final String PSS_OID = "1.2.840.113549.1.1.10";

  private RsaServices() {}

  /** The signatures and ciphers under their usual names, and a store with the one key. */
  public static List<Provider.Service> of(
      Provider provider, String storeType, String alias, Supplier<PrivateOperation> key) {
    List<Provider.Service> all = new ArrayList<>();
    List<String> pss = List.of("RSASSA-PSS", "PSS", PSS_OID, "OID." + PSS_OID);
    all.add(new Offer(provider, SIGNATURE, pss, RsaSignature.class, () -> new RsaSignature(null)));
    all.add(cipher(provider, "OAEPPadding", PaddingHash.SHA1));
    for (PaddingHash hash : PaddingHash.values()) {
      all.add(cipher(provider, "OAEPWith" + hash.standardName() + "AndMGF1Padding", hash));
      if (hash.signs()) {
        String name = hash.name() + "withRSA";
        String oid = hash.withRsa();
        all.add(
            signature(
                provider,
                SignatureScheme.pkcs1(hash),
                name,
                name + "Encryption",
                oid,
                "OID." + oid));
        all.add(signature(provider, SignatureScheme.pss(hash), name + "andMGF1", name + "/PSS"));
      }
    }
    Supplier<OneKeyStore> store = () -> new OneKeyStore(alias, key);
    all.add(new Offer(provider, "KeyStore", List.of(storeType), OneKeyStore.class, store));
    return all;
  }

  static AlgorithmParameters parameters(String algorithm, AlgorithmParameterSpec spec) {
    try {
      AlgorithmParameters parameters = AlgorithmParameters.getInstance(algorithm);
      parameters.init(spec);
      return parameters;
    } catch (GeneralSecurityException e) {
      throw new ProviderException("this Java platform cannot hold parameters of " + algorithm, e);
    }
  }

  private static Offer signature(Provider provider, SignatureScheme scheme, String... names) {
    return new Offer(
        provider, SIGNATURE, List.of(names), RsaSignature.class, () -> new RsaSignature(scheme));
  }

  private static Offer cipher(Provider provider, String padding, PaddingHash hash) {
    List<String> names = List.of("RSA/ECB/" + padding, "RSA/NONE/" + padding);
    return new Offer(provider, "Cipher", names, RsaCipher.class, () -> new RsaCipher(hash));
  }

  /** One service, whose first name is the standard one. */
  private static final class Offer extends Provider.Service {
    private final Supplier<?> maker;

    Offer(Provider provider, String type, List<String> names, Class<?> made, Supplier<?> maker) {
      super(provider, type, names.get(0), made.getName(), names.subList(1, names.size()), null);
      this.maker = maker;
    }

    @Override
    public Object newInstance(@Nullable Object parameter) {
      return maker.get();
    }

    /** The JCA asks this when it picks a provider for a key. */
    @Override
    public boolean supportsParameter(Object key) {
      return key instanceof OpaqueKey;
    }
  }
}
