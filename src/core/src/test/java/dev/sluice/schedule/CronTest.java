package dev.sluice.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.job.ClockSetback;
import dev.sluice.job.Refusal;
import dev.sluice.store.StoredSchedule;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronTest {
    @ParameterizedTest
    @CsvSource({
        "*/15 * * * *, 2027-01-02T03:45:00Z, PT1H, 2027-01-02T02:45:00Z",
        "0 3 * * *, 2027-01-03T03:00:00Z, PT1H, 2027-01-03T03:00:00Z",
        "0 3 * * *, 2027-01-04T03:00:00Z, P1D, 2027-01-02T03:00:00Z"
    })
    void timeOfDayComesAgainOnlyAfterALargeSetback(String cron, Instant planned, Duration by, Instant expected) {
        Instant now = Instant.parse("2027-01-02T02:31:00Z");
        var schedule = new StoredSchedule(1, "s", cron, "UTC", false, planned, null, StoredSchedule.Tally.NONE);

        assertThat(ClockSetbacks.rewound(schedule, new ClockSetback(now, by), now)
                        .nextRunAt())
                .isEqualTo(expected);
    }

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

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 0 L * *           | 2027-01-31T00:00Z 2027-02-28T00:00Z 2027-03-31T00:00Z 2027-04-30T00:00Z
            0 0 l 2 ?           | 2027-02-28T00:00Z 2028-02-29T00:00Z
            0 0 15,L * *        | 2027-01-15T00:00Z 2027-01-31T00:00Z 2027-02-15T00:00Z
            0 0 L-2 * *         | 2027-01-29T00:00Z 2027-02-26T00:00Z
            0 0 30-L * *        | 2027-01-30T00:00Z 2027-01-31T00:00Z 2027-03-30T00:00Z
            0 0 L * SAT#1       | 2027-01-02T00:00Z 2027-01-31T00:00Z 2027-02-06T00:00Z
            0 0 * * 5L          | 2027-01-29T00:00Z 2027-02-26T00:00Z
            0 0 * * L5          | 2027-01-29T00:00Z 2027-02-26T00:00Z
            0 0 ? * FRIL,7L     | 2027-01-29T00:00Z 2027-01-31T00:00Z 2027-02-26T00:00Z 2027-02-28T00:00Z
            0 0 ? * MON         | 2027-01-04T00:00Z 2027-01-11T00:00Z
            0 0 13 * ?          | 2027-01-13T00:00Z 2027-02-13T00:00Z
            0 0 * * MON#2       | 2027-01-11T00:00Z 2027-02-08T00:00Z
            0 0 * * 4#1,thu#3   | 2027-01-07T00:00Z 2027-01-21T00:00Z 2027-02-04T00:00Z
            0 0 * 2 MON#5       | 2044-02-29T00:00Z 2072-02-29T00:00Z 2112-02-29T00:00Z
            0 23-1 * * *        | 2027-01-01T23:00Z 2027-01-02T00:00Z 2027-01-02T01:00Z 2027-01-02T23:00Z
            0 23-4/2 * * *      | 2027-01-01T23:00Z 2027-01-02T01:00Z 2027-01-02T03:00Z 2027-01-02T23:00Z
            0 0 31-1 * *        | 2027-01-31T00:00Z 2027-02-01T00:00Z 2027-03-01T00:00Z
            0 0 1 DEC-FEB *     | 2027-02-01T00:00Z 2027-12-01T00:00Z 2028-01-01T00:00Z
            0 0 * * SAT-MON     | 2027-01-02T00:00Z 2027-01-03T00:00Z 2027-01-04T00:00Z 2027-01-09T00:00Z
            0 0 * * SAT-WED/2   | 2027-01-02T00:00Z 2027-01-04T00:00Z 2027-01-06T00:00Z 2027-01-09T00:00Z
            */20 * * * * *      | 2027-01-01T12:00:20Z 2027-01-01T12:00:40Z 2027-01-01T12:01Z
            59-0 30 9 ? * MON#1 | 2027-01-04T09:30Z 2027-01-04T09:30:59Z 2027-02-01T09:30Z
            """)
    void formsOfOtherSchedulersMeanWhatTheyDoThere(String expression, String firings) {
        assertFirings(expression, "UTC", "2027-01-01T12:00Z", firings);
    }

    @Test
    void fixedTimeWithSecondsFiresOnceWhenTheClocksChange() {
        assertFirings("15 30 2 * * *", "Europe/Berlin", "2027-03-27T12:00Z", "2027-03-28T01:00Z 2027-03-29T00:30:15Z");
        assertFirings(
                "15 30 2 * * *", "Europe/Berlin", "2027-10-30T23:00Z", "2027-10-31T00:30:15Z 2027-11-01T01:30:15Z");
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
            0 0 * *           | UTC           | cron must have five fields
            0 0 0 * * ? 2027  | UTC           | cron has no field for the year; leave out the last field
            0 12 ? * MON *    | UTC           | cron has no field for the year
            0 12 * * ? *      | UTC           | cron has no field for the year
            TZ=UTC 0 0 * * *  | UTC           | cron may not begin with a time zone; give that as zone
            60 * * * * *      | UTC           | cron: the second "60" must be from 0 to 59
            0 0 15W * *       | UTC           | cron: the day of the month "15W" has a W
            0 0 L-31 * *      | UTC           | cron: the day of the month "L-31" may count back at most 30
            0 0 L-30 2 *      | UTC           | cron names a date that never comes
            0 0 * * L         | UTC           | cron: the weekday "L" must say which
            0 0 * * MON#6     | UTC           | cron: the weekday "MON#6" must have a number from 1 to 5
            H/15 * * * *      | UTC           | cron: the minute "H/15" leaves the time to chance; write a number
            @every 5m         | UTC           | cron has the unknown name @every 5m; write fields
            ''                | UTC           | cron must have five fields
            60 * * * *        | UTC           | cron: the minute "60" must be from 0 to 59
            * * 0 * *         | UTC           | cron: the day of the month "0" must be from 1 to 31
            * * * * FUN       | UTC           | cron: the weekday "FUN" must be from 0 to 7, or one of SUN MON
            */0 * * * *       | UTC           | cron: the minute "*/0" must have a step from 1 to 60
            1, * * * *        | UTC           | cron: the minute "" must be *
            ? * * * *         | UTC           | cron: the minute "?" must be *
            @reboot           | UTC           | cron has the unknown name @reboot; to run a job at each start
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
