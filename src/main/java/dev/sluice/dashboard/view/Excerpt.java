package dev.sluice.dashboard.view;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import dev.sluice.job.RawJson;
import io.quarkus.qute.TemplateData;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;

/** As much of a text as a page can bear, and whether there is more. */
@TemplateData
public record Excerpt(String text, boolean cut) {
    private static final int CHARS = 20_000;
    private static final JsonFactory JSON = new JsonFactory();

    static Excerpt of(String text) {
        return new Excerpt(Words.clip(text, CHARS), text.length() > CHARS);
    }

    /** Indented, with every digit and the order of keys as they were. */
    public static Excerpt ofJson(RawJson json) {
        StringWriter text = new StringWriter();
        try (JsonParser in = JSON.createParser(json.bytes());
                JsonGenerator out = JSON.createGenerator(text).setPrettyPrinter(indenter())) {
            while (text.getBuffer().length() <= CHARS && in.nextToken() != null) {
                if (in.currentToken().isNumeric()) {
                    out.writeNumber(in.getText());
                } else {
                    out.copyCurrentEvent(in);
                }
            }
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return of(text.toString());
    }

    private static DefaultPrettyPrinter indenter() {
        Separators separators =
                Separators.createDefaultInstance().withObjectFieldValueSpacing(Separators.Spacing.AFTER);
        return new DefaultPrettyPrinter(separators).withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE);
    }
}
