package dev.sluice.dashboard.view;

import io.quarkus.qute.TemplateData;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** A time: exactly, in UTC as the API and the logs have it, and as a distance from now. */
@TemplateData
public record Moment(String iso, String utc, String relative) {
    private static final DateTimeFormatter UTC = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    static Moment of(Instant time, Instant now) {
        return new Moment(time.toString(), UTC.format(time), relative(Duration.between(time, now)));
    }

    private static String relative(Duration age) {
        if (age.isNegative()) {
            return "in " + Words.roughly(age.negated());
        }
        return age.toSeconds() == 0 ? "just now" : Words.roughly(age) + " ago";
    }
}
