package dev.sluice.job.json;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.exc.InputCoercionException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.exc.StreamReadException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import dev.sluice.job.Limits;
import dev.sluice.job.Refusal;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.Collection;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns Jackson's complaints, which speak of Java classes, into messages about the caller's fields. */
final class JsonMistakes {
    private static final Set<Class<?>> WHOLE = Set.of(int.class, Integer.class, long.class, Long.class);
    private static final Set<Class<?>> DECIMAL = Set.of(double.class, Double.class, BigDecimal.class);

    private JsonMistakes() {}

    static Refusal explain(IOException mistake, String root) {
        String field = mistake instanceof JsonMappingException mapping ? path(root, mapping) : root;
        String subject = field.isEmpty() ? "the body" : field;
        Throwable cause =
                mistake instanceof JsonMappingException && mistake.getCause() != null ? mistake.getCause() : mistake;
        if (cause instanceof Refusal refusal) {
            return refusal;
        }
        if (cause instanceof StreamConstraintsException) {
            return Refusal.invalid("the JSON is past a limit: it may be nested " + Limits.JSON_DEPTH
                    + " deep, with numbers of 1000 digits and names of 50000 characters");
        }
        if (cause instanceof InputCoercionException) {
            return Refusal.invalid(subject + " is out of range");
        }
        if (cause instanceof StreamReadException syntax) {
            return Refusal.invalid("the body is not valid JSON" + place(syntax.getLocation()) + ": " + brief(syntax));
        }
        if (mistake instanceof UnrecognizedPropertyException unknown) {
            return Refusal.invalid("unknown field " + field + "; the known ones are " + known(unknown));
        }
        if (mistake instanceof ValueInstantiationException && cause.getMessage() != null) {
            return Refusal.invalid(subject + ": " + cause.getMessage());
        }
        if (mistake instanceof MismatchedInputException mismatch) {
            boolean trailing = mismatch.getOriginalMessage().startsWith("Trailing token");
            return Refusal.invalid(
                    trailing
                            ? "the body goes on after its JSON value" + place(mismatch.getLocation())
                            : subject + " must be " + expected(mismatch.getTargetType()));
        }
        return Refusal.invalid(subject + " could not be read as UTF-8 JSON");
    }

    private static String path(String root, JsonMappingException mistake) {
        StringBuilder path = new StringBuilder(root);
        for (JsonMappingException.Reference step : mistake.getPath()) {
            if (step.getFieldName() == null) {
                path.append('[').append(step.getIndex()).append(']');
            } else {
                path.append(path.isEmpty() ? "" : ".").append(step.getFieldName());
            }
        }
        return path.toString();
    }

    private static String known(UnrecognizedPropertyException unknown) {
        return unknown.getKnownPropertyIds().stream()
                .map(String::valueOf)
                .sorted()
                .collect(Collectors.joining(", "));
    }

    private static String place(@Nullable JsonLocation at) {
        return at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
    }

    /** The first clause: the rest is advice about parser features. */
    private static String brief(StreamReadException syntax) {
        return syntax.getOriginalMessage().split(": | \\(", 2)[0];
    }

    private static String expected(@Nullable Class<?> type) {
        if (type == null) {
            return "of another JSON type";
        } else if (type == String.class) {
            return "a string";
        } else if (type == boolean.class || type == Boolean.class) {
            return "true or false";
        } else if (WHOLE.contains(type)) {
            return "a whole number";
        } else if (DECIMAL.contains(type)) {
            return "a number";
        } else if (type.isEnum()) {
            return "one of " + Json.write(Arrays.asList(type.getEnumConstants()));
        } else if (Temporal.class.isAssignableFrom(type)) {
            return "an RFC 3339 date or time";
        }
        return type.isArray() || Collection.class.isAssignableFrom(type) ? "an array" : "a JSON object";
    }
}
