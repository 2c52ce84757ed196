package dev.sluice.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.job.Refusal;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronTest {

    /** The search starts on a Friday. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            * * * * *          | 2027-01-01T12:01Z 2027-01-01T12:02Z
            5,10-30/10 * * * * | 2027-01-01T12:05Z 2027-01-01T12:10Z 2027-01-01T12:20Z 2027-01-01T12:30Z 2027-01-01T13:05Z
            40/15 * * * *      | 2027-01-01T12:40Z 2027-01-01T12:55Z 2027-01-01T13:40Z
            0 0 * * 0          | 2027-01-03T00:00Z 2027-01-10T00:00Z
            0 0 * * 7          | 2027-01-03T00:00Z 2027-01-10T00:00Z
            0 0 * * SUN        | 2027-01-03T00:00Z 2027-01-10T00:00Z
            0 0 * * 5-7        | 2027-01-02T00:00Z 2027-01-03T00:00Z 2027-01-08T00:00Z
            0 0 * * fri-sun    | 2027-01-02T00:00Z 2027-01-03T00:00Z 2027-01-08T00:00Z
            0 0 * * SUN-TUE    | 2027-01-03T00:00Z 2027-01-04T00:00Z 2027-01-05T00:00Z 2027-01-10T00:00Z
            0 9 13 * 1         | 2027-01-04T09:00Z 2027-01-11T09:00Z 2027-01-13T09:00Z 2027-01-18T09:00Z
            0 9 */2 * 1        | 2027-01-11T09:00Z 2027-01-25T09:00Z
            0 0 31 2 1         | 2027-02-01T00:00Z
            0 0 31 * *         | 2027-01-31T00:00Z 2027-03-31T00:00Z
            0 0 29 Feb *       | 2028-02-29T00:00Z 2032-02-29T00:00Z
            0 0 29 2 */7       | 2032-02-29T00:00Z 2060-02-29T00:00Z 2088-02-29T00:00Z 2128-02-29T00:00Z
            @hourly            | 2027-01-01T13:00Z 2027-01-01T14:00Z
            @daily             | 2027-01-02T00:00Z 2027-01-03T00:00Z
            @weekly            | 2027-01-03T00:00Z 2027-01-10T00:00Z
            @monthly           | 2027-02-01T00:00Z 2027-03-01T00:00Z
            @yearly            | 2028-01-01T00:00Z 2029-01-01T00:00Z
            """)
    void fieldsHaveTheirUnixMeanings(String expression, String firings) {
        assertFirings(expression, "UTC", "2027-01-01T12:00Z", firings);
    }

    @Test
    void fixedTimeInAGapFiresOnceAtTheFirstInstantAfterIt() {
        assertFirings("30 2 * * *", "Europe/Berlin", "2027-03-27T12:00Z", "2027-03-28T01:00Z 2027-03-29T00:30Z");
        assertFirings("0,30 2,3 * * *", "Europe/Berlin", "2027-03-27T12:00Z", "2027-03-28T01:00Z 2027-03-28T01:30Z");
        assertFirings("30 2 * * *", "Europe/Berlin", "2027-03-28T00:59:59.999999999Z", "2027-03-28T01:00Z");
        assertFirings("@daily", "America/Santiago", "2024-09-07T12:00Z", "2024-09-08T04:00Z 2024-09-09T03:00Z");
        assertFirings("15 2 * * *", "Australia/Lord_Howe", "2024-10-05T00:00Z", "2024-10-05T15:30Z 2024-10-06T15:15Z");
    }

    @Test
    void fixedTimeInARepeatedHourFiresOnce() {
        assertFirings("30 2 * * *", "Europe/Berlin", "2027-10-30T23:00Z", "2027-10-31T00:30Z 2027-11-01T01:30Z");
        assertFirings("30 2 * * *", "Europe/Berlin", "2027-10-31T01:10Z", "2027-11-01T01:30Z");
    }

    @Test
    void wildcardTimeRunsThroughBothCopiesOfARepeatedHour() {
        assertFirings(
                "30 * * * *",
                "Europe/Berlin",
                "2027-10-31T00:00Z",
                "2027-10-31T00:30Z 2027-10-31T01:30Z 2027-10-31T02:30Z");
        assertFirings(
                "*/30 2 * * *",
                "Europe/Berlin",
                "2027-10-30T23:00Z",
                "2027-10-31T00:00Z 2027-10-31T00:30Z 2027-10-31T01:00Z 2027-10-31T01:30Z 2027-11-01T01:00Z");
    }

    @Test
    void wildcardTimeKeepsItsPaceAcrossAGap() {
        assertFirings("30 * * * *", "Europe/Berlin", "2027-03-28T00:00Z", "2027-03-28T00:30Z 2027-03-28T01:30Z");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 0 31 2 *        | UTC           | cron names a date that never comes
            * 2 25-31 3 */7   | Europe/Berlin | cron names a date that never comes
            0 0 0 * * *       | UTC           | cron must have five fields
            ''                | UTC           | cron must have five fields
            60 * * * *        | UTC           | cron: the minute "60" must be from 0 to 59
            * * 0 * *         | UTC           | cron: the day of the month "0" must be from 1 to 31
            * * * * FUN       | UTC           | cron: the weekday "FUN" must be from 0 to 7, or one of SUN MON
            * 22-2 * * *      | UTC           | cron: the hour "22-2" runs backwards; write it as 22-23,0-2
            */0 * * * *       | UTC           | cron: the minute "*/0" must have a step from 1 to 60
            1, * * * *        | UTC           | cron: the minute "" must be *
            * * ? * *         | UTC           | cron: the day of the month "?" must be *
            @reboot           | UTC           | cron has the unknown name @reboot
            @daily            | Mars/Olympus  | zone must be an IANA time zone
            """)
    void mistakeIsRefusedWithItsMend(String expression, String zone, String message) {
        assertThatThrownBy(() -> Cron.parse(expression, zone))
                .isInstanceOf(Refusal.class)
                .hasMessageStartingWith(message);
    }

    private static void assertFirings(String expression, String zone, String from, String firings) {
        List<Instant> expected =
                Stream.of(firings.split(" ")).map(CronTest::instant).toList();
        Cron cron = Cron.parse(expression, zone);
        assertThat(Stream.iterate(instant(from), cron::next).skip(1).limit(expected.size()))
                .containsExactlyElementsOf(expected);
    }

    private static Instant instant(String text) {
        return OffsetDateTime.parse(text).toInstant();
    }
}
