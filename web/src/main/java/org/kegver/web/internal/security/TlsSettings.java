package org.kegver.web.internal.security;

import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The service's TLS.
 *
 * @param names of the certificate that the first start makes; the first is the one printed
 * @param clientCas files of other CAs whose client certificates may enroll for their own names
 */
@ConfigurationProperties(prefix = "kegver.tls", ignoreUnknownFields = false)
public record TlsSettings(
    @DefaultValue({"localhost", "127.0.0.1", "::1"}) List<String> names,
    @DefaultValue List<String> clientCas) {}
