package dev.sluice.dashboard.view;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import dev.sluice.job.json.RawJson;
import io.quarkus.qute.TemplateData;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;

/** As much of a text as a page can bear, and whether there is more. */
@TemplateData
public record Excerpt(String text, boolean cut) {
    private static final int CHARS = 20_000;
    /** Short enough that a CSV or a body does not hide the fields after it. */
    private static final int STRING_CHARS = 500;

    private static final JsonFactory JSON = new JsonFactory();

    static Excerpt of(String text) {
        return new Excerpt(Words.clip(text, CHARS), text.length() > CHARS);
    }

    /** A program's output as a terminal would leave it. Of a long one, the start and more of the end. */
    static Excerpt ofOutput(String printed) {
        String text = Terminal.plain(printed);
        if (text.length() <= CHARS) {
            return new Excerpt(text, false);
        }
        return new Excerpt(Words.clip(text, CHARS / 4) + "\n\n…" + Words.end(text, CHARS - CHARS / 4), true);
    }

    /** Indented, with every digit and the order of keys as they were. */
    public static Excerpt ofJson(RawJson json) {
        return ofJson(json, CHARS, STRING_CHARS);
    }

    static Excerpt ofJson(RawJson json, int chars, int stringChars) {
        StringWriter text = new StringWriter();
        boolean shortened = false;
        try (JsonParser in = JSON.createParser(json.bytes());
                JsonGenerator out = JSON.createGenerator(text).setPrettyPrinter(indenter())) {
            while (text.getBuffer().length() <= chars && in.nextToken() != null) {
                if (in.currentToken().isNumeric()) {
                    out.writeNumber(in.getText());
                } else if (in.hasToken(JsonToken.VALUE_STRING) && in.getTextLength() > stringChars) {
                    out.writeString(Words.clip(in.getText(), stringChars));
                    shortened = true;
                } else {
                    out.copyCurrentEvent(in);
                }
            }
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return new Excerpt(Words.clip(text.toString(), chars), text.getBuffer().length() > chars || shortened);
    }

    private static DefaultPrettyPrinter indenter() {
        Separators separators =
                Separators.createDefaultInstance().withObjectFieldValueSpacing(Separators.Spacing.AFTER);
        return new DefaultPrettyPrinter(separators).withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE);
    }
}
