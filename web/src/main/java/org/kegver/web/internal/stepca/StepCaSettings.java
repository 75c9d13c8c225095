package org.kegver.web.internal.stepca;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How to authenticate step-ca.
 *
 * @param intermediate the file of the certificate that it issues under; without it, no webhook
 * @param commonName as in its ca.json
 */
@ConfigurationProperties(prefix = "kegver.step-ca", ignoreUnknownFields = false)
record StepCaSettings(
    @DefaultValue("") String intermediate, @DefaultValue("Step Online CA") String commonName) {}
