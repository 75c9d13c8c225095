package org.kegver.web.internal.api;

import java.io.IOException;
import java.io.Writer;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ErrorReportValve;
import org.jspecify.annotations.Nullable;
import org.kegver.web.internal.Problems;
import org.springframework.boot.tomcat.ConfigurableTomcatWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;

/** Writes an RFC 9457 problem when Tomcat itself refuses a call, as for an undecodable URL. */
final class ProblemValve extends ErrorReportValve {
  /** Such a call never reaches the templates. */
  private static final String PAGE =
      """
      <!DOCTYPE html>
      <html lang="en"><head><meta name="viewport" content="width=device-width, initial-scale=1">
      <title>That did not work</title><link rel="stylesheet" href="/assets/pages.css"></head>
      <body><main><div class="card narrow"><h1>That did not work</h1>
      <p>The service cannot read this address, or the browser sent too much with it.</p>
      <a class="button" href="/">Go to the first page</a></div></main></body></html>
      """;

  @Override
  protected void report(Request request, Response response, @Nullable Throwable cause) {
    if (response.getStatus() < 400
        || response.getContentWritten() > 0
        || !response.setErrorReported()) {
      return;
    }
    try {
      boolean page = ProblemFilter.isForPage(request);
      response.setContentType(
          page ? MediaType.TEXT_HTML_VALUE : MediaType.APPLICATION_PROBLEM_JSON_VALUE);
      Writer writer = response.getReporter();
      if (writer != null) {
        writer.write(page ? PAGE : Problems.text(ProblemFilter.refusal(response.getStatus())));
        response.finishResponse();
      }
    } catch (IOException | IllegalStateException gone) {
      // The client has gone, so nobody would read the answer.
    }
  }

  /** Runs after Spring Boot has added its own valve, so that this one reports first. */
  @Component
  static final class Installer
      implements WebServerFactoryCustomizer<ConfigurableTomcatWebServerFactory> {
    @Override
    public void customize(ConfigurableTomcatWebServerFactory factory) {
      factory.addContextCustomizers(
          context -> context.getParent().getPipeline().addValve(new ProblemValve()));
    }
  }
}
