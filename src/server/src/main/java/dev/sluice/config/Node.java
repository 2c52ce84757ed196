package dev.sluice.config;

import static java.util.stream.Collectors.joining;

import dev.sluice.job.json.Json;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A value of the file, which knows its line.
 *
 * @param name its key, or its index as {@code [0]}
 * @param scalar as JSON; empty for a map or a list
 */
record Node(String name, int line, Kind kind, String scalar, List<Node> children) {
    enum Kind {
        MAP,
        LIST,
        SCALAR
    }

    /** A key with nothing after it. */
    boolean isEmpty() {
        return scalar.equals("null");
    }

    String toJson() {
        return switch (kind) {
            case SCALAR -> scalar;
            case LIST -> children.stream().map(Node::toJson).collect(joining(",", "[", "]"));
            case MAP ->
                children.stream()
                        .map(child -> Json.write(child.name) + ":" + child.toJson())
                        .collect(joining(",", "{", "}"));
        };
    }

    /** A refusal begins with the path of the field that it is about, which this follows as far as it leads. */
    int lineOf(String refusal) {
        String clause = refusal.split(";| must | may ", 2)[0];
        return descendants()
                .flatMap(node -> node.mentionIn(clause).stream())
                .min(Comparator.comparingInt(Mention::start))
                .map(first -> first.node().lineOf(clause.substring(first.end())))
                .orElse(line);
    }

    private record Mention(Node node, int start, int end) {}

    private Optional<Mention> mentionIn(String text) {
        String before = name.startsWith("[") ? "" : "(?<!\\w)";
        Matcher found =
                Pattern.compile(before + Pattern.quote(name) + "(?!\\w)").matcher(text);
        return found.find() ? Optional.of(new Mention(this, found.start(), found.end())) : Optional.empty();
    }

    /** Children come before their own. */
    private Stream<Node> descendants() {
        return Stream.concat(children.stream(), children.stream().flatMap(Node::descendants));
    }
}
