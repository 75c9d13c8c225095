package org.kegver.web.internal.api;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.kegver.web.internal.Problems;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestController;

/** Whatever goes wrong in a route becomes a problem of RFC 9457. */
@ControllerAdvice(annotations = RestController.class)
final class RouteErrors {
  @ExceptionHandler
  void handle(Exception error, HttpServletResponse response) throws IOException {
    Problems.write(response, Problems.refusal(error));
  }
}
