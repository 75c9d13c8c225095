import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Cuts the project's CycloneDX bill of materials down to one package, and adds what Maven does not
 * know of.
 *
 * <p>The arguments are the project's bill, the file to write, the package's name, and the folder of
 * its jars. Each further one is a package URL, or {@code runtime} for the Java that runs this.
 */
final class BillOfMaterials {
  private BillOfMaterials() {}

  public static void main(String[] arguments) throws IOException {
    JsonMapper json = new JsonMapper();
    JsonNode project = json.readTree(Path.of(arguments[0]));
    ObjectNode bill = json.createObjectNode();
    Stream.of("bomFormat", "specVersion", "version")
        .forEach(key -> bill.set(key, project.get(key)));
    bill.putObject("metadata")
        .putObject("component")
        .put("type", "application")
        .put("name", arguments[2])
        .set("version", project.at("/metadata/component/version"));

    ArrayNode components = bill.putArray("components");
    Set<String> jars = jars(Path.of(arguments[3]));
    for (JsonNode component : project.get("components")) {
      if (jars.remove(
          component.get("name").asString() + "-" + component.get("version").asString())) {
        components.add(component);
      }
    }
    if (!jars.isEmpty()) {
      throw new IllegalStateException("the project's bill of materials lacks " + jars);
    }
    for (String more : List.of(arguments).subList(4, arguments.length)) {
      if (more.equals("runtime")) {
        components
            .addObject()
            .put("type", "platform")
            .put("name", "openjdk")
            .put("version", Runtime.version().toString())
            .put("publisher", System.getProperty("java.vendor"));
      } else {
        components
            .addObject()
            .put("type", "library")
            .put("name", more.replaceAll(".*/|@.*", ""))
            .put("version", more.replaceAll(".*@|\\?.*", ""))
            .put("purl", more.replace("+", "%2B"));
      }
    }
    json.writerWithDefaultPrettyPrinter().writeValue(Path.of(arguments[1]), bill);
  }

  private static Set<String> jars(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return new HashSet<>(
          files
              .map(file -> file.getFileName().toString())
              .filter(name -> name.endsWith(".jar"))
              .map(name -> name.replaceFirst("(-unsigned|-recompiled)?\\.jar$", ""))
              .toList());
    }
  }
}
