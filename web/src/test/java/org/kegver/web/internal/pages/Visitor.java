package org.kegver.web.internal.pages;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.CookieManager;
import java.net.http.HttpClient;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.kegver.web.Client;
import org.kegver.web.Reply;
import org.kegver.web.TestService;
import org.kegver.web.internal.RandomSecrets;
import org.kegver.web.internal.security.Accounts;
import org.kegver.web.internal.security.Role;
import org.springframework.web.util.HtmlUtils;

/** A browser without scripts or rendering: cookies and forms, and no following of redirects. */
public final class Visitor {
  static final String PASSWORD = "correct horse battery";

  private final Client client;

  Visitor(TestService service) {
    HttpClient http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .sslContext(service.tls())
            .cookieHandler(new CookieManager())
            .build();
    this.client = new Client(http, service.url(), Map.of("Accept", "text/html"));
  }

  private Visitor(Client client) {
    this.client = client;
  }

  /** The same browser, whose calls a load balancer hands to another instance. */
  public Visitor at(TestService instance) {
    return new Visitor(new Client(client.http(), instance.url(), Map.of("Accept", "text/html")));
  }

  /** Makes an account with {@link #PASSWORD}, and returns its name. */
  public static String hire(TestService service, Role role) {
    String name = role + "-" + RandomSecrets.random(4).hex();
    service.bean(Accounts.class).create("test", name, role, PASSWORD);
    return name;
  }

  public static Visitor signedIn(TestService service, String name) {
    Visitor visitor = new Visitor(service);
    assertThat(visitor.signIn(name, PASSWORD).header("Location")).doesNotContain("login");
    return visitor;
  }

  Reply signIn(String name, String password) {
    return post("/login", "username", name, "password", password);
  }

  public Reply get(String path) {
    return client.get(path);
  }

  boolean isSignedIn() {
    return get("/password").status() == 200;
  }

  public Reply post(String path, String... fields) {
    return postWithoutToken(
        path,
        Stream.concat(Stream.of("_csrf", csrfToken()), Stream.of(fields)).toArray(String[]::new));
  }

  /** Sends a form with a file, as a browser does. */
  public Reply upload(String path, String file, String... fields) {
    StringBuilder body = new StringBuilder();
    String part = "--edge\r\nContent-Disposition: form-data; name=\"%s\"%s\r\n\r\n%s\r\n";
    body.append(part.formatted("_csrf", "", csrfToken()));
    for (int i = 0; i < fields.length; i += 2) {
      body.append(part.formatted(fields[i], "", fields[i + 1]));
    }
    body.append(part.formatted("file", "; filename=\"list.csv\"", file)).append("--edge--\r\n");
    return client.with("Content-Type", "multipart/form-data; boundary=edge").post(path, body);
  }

  /** Sends the form that confirms a preview. */
  public Reply confirm(Reply preview) {
    String form = find(preview.assertStatus(200).text(), "(?s)(id=\"confirm\".*?)</form>");
    return postWithoutToken(
        find(form, "action=\"([^\"]+)"),
        Pattern.compile("name=\"([^\"]+)\" value=\"([^\"]*)")
            .matcher(form)
            .results()
            .flatMap(field -> Stream.of(field.group(1), HtmlUtils.htmlUnescape(field.group(2))))
            .toArray(String[]::new));
  }

  private String csrfToken() {
    return find(get("/login").text(), "name=\"_csrf\" value=\"([^\"]+)");
  }

  Reply postWithoutToken(String path, String... fields) {
    String body =
        IntStream.range(0, fields.length / 2)
            .mapToObj(pair -> fields[2 * pair] + "=" + PageText.query(fields[2 * pair + 1]))
            .collect(Collectors.joining("&"));
    return client.with("Content-Type", "application/x-www-form-urlencoded").post(path, body);
  }

  /** The page that a form's answer leads to. */
  public String follow(Reply reply) {
    return get(reply.assertStatus(302).header("Location").replace(client.url(), "")).text();
  }

  public static String find(String text, String pattern) {
    Matcher matcher = Pattern.compile(pattern).matcher(text);
    assertThat(matcher.find()).as("%s in %s", pattern, text).isTrue();
    return matcher.group(1);
  }
}
