package dev.sluice.job;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClaimTest {
    @ParameterizedTest
    @ValueSource(longs = {1, -1, Long.MIN_VALUE, Long.MAX_VALUE})
    void textComesBackAsTheSameClaimEvenIfItsQueueHasDots(long secret) {
        var claim = new Claim(Samples.id(7), 12, secret, "mail.eu.1");

        assertThat(Claim.parse(claim.text())).contains(claim);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "...",
                "job.1.z",
                "job.1.z.",
                "job.one.z.q",
                "job.1.-z.q",
                "job.1.0.q",
                "job.99999999999.z.q",
                "job.1.zzzzzzzzzzzzzz.q",
                "job.1.z./queues"
            })
    void textThatWasNeverGivenOutIsNoClaim(String text) {
        assertThat(Claim.parse(text)).isEmpty();
    }
}
