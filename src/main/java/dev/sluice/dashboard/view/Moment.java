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
        String distance = Words.roughly(Duration.between(time, now).abs());
        return new Moment(time.toString(), UTC.format(time), time.isAfter(now) ? "in " + distance : distance + " ago");
    }
}
