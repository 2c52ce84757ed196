package dev.sluice.config;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.yaml.YAMLAnchorReplayingFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import dev.sluice.config.Node.Kind;
import dev.sluice.job.Limits;
import dev.sluice.job.json.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** Reads YAML as the JSON that it stands for. What YAML's versions read differently is text, or a mistake. */
final class Yaml {
    private static final Pattern JSON_NUMBER = Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d+)?");

    private final YAMLParser parser;

    private Yaml(YAMLParser parser) {
        this.parser = parser;
    }

    static Node read(String text) throws IOException {
        YAMLFactory factory = new YAMLAnchorReplayingFactory()
                .enable(YAMLParser.Feature.PARSE_BOOLEAN_LIKE_WORDS_AS_STRINGS)
                .enable(YAMLParser.Feature.EMPTY_STRING_AS_NULL);
        YAMLParser parser = factory.createParser(text);
        try (parser) {
            return new Yaml(parser).document();
        } catch (JsonProcessingException malformed) {
            if (malformed.getCause() instanceof MarkedYAMLException marked) {
                throw explain(marked);
            }
            throw new Mistake(parser.currentLocation().getLineNr(), malformed.getOriginalMessage());
        }
    }

    private static Mistake explain(MarkedYAMLException malformed) {
        String context = String.valueOf(malformed.getContext());
        // What was left open is found out only lines later.
        boolean unclosed = context.matches(".*(quoted scalar|simple key|flow).*") && malformed.getContextMark() != null;
        return new Mistake(
                (unclosed ? malformed.getContextMark() : malformed.getProblemMark()).getLine() + 1,
                context.contains("alias")
                        ? "a value that begins with *, as a cron expression may, must stand in quotes"
                        : "this is not valid YAML: " + malformed.getProblem());
    }

    private Node document() throws IOException {
        if (parser.nextToken() == null) {
            return scalar("", 1, "null");
        }
        Node root = value("", line(), 0);
        if (parser.nextToken() != null && parser.currentToken() != JsonToken.VALUE_NULL) {
            throw new Mistake(line(), "a second document begins; join the two");
        }
        return root;
    }

    private Node value(String name, int line, int depth) throws IOException {
        if (depth > Limits.JSON_DEPTH) {
            throw new Mistake(line, "values may be nested " + Limits.JSON_DEPTH + " deep");
        }
        String tag = parser.getTypeId();
        if (tag != null && !tag.startsWith("tag:yaml.org,2002:")) {
            throw new Mistake(line, "the tag !" + tag + " means nothing here; put the value in quotes if it is text");
        }
        return switch (parser.currentToken()) {
            case START_OBJECT -> new Node(name, line, Kind.MAP, "", entries(line, depth + 1));
            case START_ARRAY -> new Node(name, line, Kind.LIST, "", items(depth + 1));
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> scalar(name, line, number());
            case VALUE_TRUE, VALUE_FALSE, VALUE_NULL ->
                scalar(name, line, parser.currentToken().asString());
            default -> scalar(name, line, Json.write(parser.getText()).toString());
        };
    }

    /** A key that {@code <<} merged in stands above the map, and gives way to the map's own. */
    private List<Node> entries(int mapLine, int depth) throws IOException {
        Map<String, Node> entries = new LinkedHashMap<>();
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            String key = parser.currentName();
            int line = line();
            parser.nextToken();
            Node entry = value(key, line, depth);
            Node other = entries.putIfAbsent(key, entry);
            if (other != null && line >= mapLine) {
                if (other.line() >= mapLine) {
                    throw new Mistake(line, key + " is given twice; it is also in line " + other.line());
                }
                entries.put(key, entry);
            }
        }
        return List.copyOf(entries.values());
    }

    private List<Node> items(int depth) throws IOException {
        List<Node> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            items.add(value("[" + items.size() + "]", line(), depth));
        }
        return items;
    }

    /** As it was written, so that a job's input keeps its digits. */
    private String number() throws IOException {
        if (!JSON_NUMBER.matcher(parser.getText()).matches()) {
            throw new Mistake(
                    line(), parser.getText() + " can be read in two ways; write a plain number, or text in quotes");
        }
        return parser.getText();
    }

    private static Node scalar(String name, int line, String json) {
        return new Node(name, line, Kind.SCALAR, json, List.of());
    }

    private int line() {
        return parser.currentTokenLocation().getLineNr();
    }
}
