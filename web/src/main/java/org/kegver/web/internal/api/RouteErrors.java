package org.kegver.web.internal.api;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import org.kegver.web.internal.Problems;
import org.kegver.web.internal.Refusal;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.TypeMismatchException;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpStatus;
import org.springframework.transaction.TransactionException;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestController;

/** Whatever goes wrong in a route becomes a problem of RFC 9457. */
@ControllerAdvice(annotations = RestController.class)
final class RouteErrors {
  private static final Logger LOG = LoggerFactory.getLogger(RouteErrors.class);

  @ExceptionHandler
  void handle(Exception error, HttpServletResponse response) throws IOException {
    Problems.write(response, refusal(error));
  }

  static Refusal refusal(Exception error) {
    if (error instanceof Refusal refusal) {
      return refusal;
    }
    if (error instanceof TypeMismatchException mismatch) {
      return Refusal.badInput(
          "The value of " + mismatch.getPropertyName() + " has the wrong form.");
    }
    if (error instanceof ErrorResponse known && known.getStatusCode().is4xxClientError()) {
      return new Refusal(
          HttpStatus.valueOf(known.getStatusCode().value()),
          "bad-input",
          String.valueOf(known.getBody().getDetail()));
    }
    if (error instanceof DataAccessException || error instanceof TransactionException) {
      // A driver's message can quote the row, and so a ticket.
      LOG.atError()
          .addKeyValue("error", error.getClass().getName())
          .addKeyValue("sqlState", sqlState(error))
          .log("the database failed");
      return Refusal.unavailable(
          "cannot-record",
          "The ledger cannot be reached, so nothing was answered. Try again shortly.",
          Duration.ofSeconds(5));
    }
    LOG.error("a route failed", error);
    return new Refusal(
        HttpStatus.INTERNAL_SERVER_ERROR,
        "internal-error",
        "The service failed; its log says why.");
  }

  private static String sqlState(Exception error) {
    return error.getCause() instanceof SQLException sql ? String.valueOf(sql.getSQLState()) : "";
  }
}
