package org.kegver.web.internal.issuer;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.kegver.KeyType;
import org.kegver.ca.sibling.Ruling.Mode;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * The settings {@code kegver.ca.profiles.NAME.*}. What is null or empty comes from the built-in
 * profile of that name, or else from the settings for all certificates.
 *
 * @param certificateProfile EJBCA's, as is {@code endEntityProfile}
 */
public record ProfileSettings(
    @DurationUnit(ChronoUnit.DAYS) @Nullable Duration lifetime,
    @DefaultValue List<String> keyUsages,
    @DefaultValue List<String> extendedKeyUsages,
    @DefaultValue Set<KeyType> keyTypes,
    @DurationUnit(ChronoUnit.DAYS) @Nullable Duration maxKeyAge,
    @DefaultValue("") String certificateProfile,
    @DefaultValue("") String endEntityProfile,
    @DefaultValue("") String vaultRole,
    @Nullable Mode mode) {
  public static final ProfileSettings UNSET =
      new ProfileSettings(null, List.of(), List.of(), Set.of(), null, "", "", "", null);
}
