package org.kegver.web.internal.params;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** How the service makes parameters, as the options of {@code kegver setup}. */
@ConfigurationProperties(prefix = "kegver.setup", ignoreUnknownFields = false)
public record SetupSettings(
    @DefaultValue("KEGVER service") String name,
    @DefaultValue("3072") int groupBits,
    @DefaultValue("730") int days,
    @DefaultValue("57") int windowFactor,
    @DefaultValue("false") boolean keepTrapdoor,
    @DefaultValue("true") boolean autoRotate) {}
