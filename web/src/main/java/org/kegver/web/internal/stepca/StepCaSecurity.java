package org.kegver.web.internal.stepca;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.security.cert.X509Certificate;
import java.util.List;
import org.kegver.web.internal.Problems;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.security.CredentialsFilter;
import org.kegver.web.internal.security.RouteSecurity;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpStatus;
import org.springframework.security.authorization.AuthorizationDecision;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;

/** Lets step-ca call the webhook, and nobody else: no code, token or cookie counts there. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnProperty(Webhook.SWITCH)
class StepCaSecurity {
  private static final Logger LOG = LoggerFactory.getLogger(StepCaSecurity.class);

  @Bean
  @Order(5)
  SecurityFilterChain stepCaChain(HttpSecurity http, StepCaIdentity identity) {
    return RouteSecurity.defaults(http, Webhook.PATH)
        .authorizeHttpRequests(
            routes ->
                routes
                    .anyRequest()
                    .access(
                        (nobody, call) ->
                            new AuthorizationDecision(
                                identity
                                    .doubt(CredentialsFilter.clientChain(call.getRequest()))
                                    .isEmpty())))
        .exceptionHandling(
            errors ->
                errors.authenticationEntryPoint(
                    (request, response, e) -> refuse(identity, request, response)))
        .build();
  }

  private static void refuse(
      StepCaIdentity identity, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    List<X509Certificate> chain = CredentialsFilter.clientChain(request);
    String doubt = identity.doubt(chain).orElse("it was refused");
    // Log the reason, as step-ca shows only the status. Callers with no certificate are not logged.
    if (!chain.isEmpty()) {
      LOG.atWarn().addKeyValue("reason", doubt).log("a caller of the webhook is not step-ca");
    }
    Problems.write(
        response,
        new Refusal(
            HttpStatus.FORBIDDEN, "forbidden", "The caller is not step-ca: " + doubt + "."));
  }
}
