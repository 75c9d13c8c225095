package org.kegver.web.internal.start;

import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;
import org.springframework.scheduling.annotation.EnableScheduling;

/** The root of Spring's configuration. */
@SpringBootApplication(scanBasePackages = "org.kegver.web.internal", proxyBeanMethods = false)
@ConfigurationPropertiesScan("org.kegver.web.internal")
@EnableScheduling
class ServiceConfiguration {}
