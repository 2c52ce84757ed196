package dev.sluice.outbound;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.job.Refusal;
import java.util.Base64;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.NullAndEmptySource;
import org.junit.jupiter.params.provider.ValueSource;

class DestinationTest {

    @ParameterizedTest
    @CsvSource({
        "http://example.com,                 http://example.com:80/",
        "HTTPS://Example.COM/A?B#c,          https://example.com:443/A?B",
        "http://web_1:3000?a[]=1,            http://web_1:3000/?a[]=1",
        "http://[::1]:8080/a%2Fb//c?x=%26+y, http://[::1]:8080/a%2Fb//c?x=%26+y",
        "http://u:p@ss@example.com/café,     http://example.com:80/caf%C3%A9",
        "http://bücher.example:81/,          http://xn--bcher-kva.example:81/",
        "http://faß.de/,                     http://xn--fa-hia.de:80/",
        "http://ΒΌΛΟς。example/,              http://xn--nxasmm1c.example:80/",
        "http://b%C3%BCcher.example:/,       http://xn--bcher-kva.example:80/",
        "http://0x7f.1/,                     http://127.0.0.1:80/",
        "http://h/x?f=a|b&g=^{`}\\,          http://h:80/x?f=a|b&g=^{`}\\",
        "http://h/a b/{c}/%zz?d e<f>,        http://h:80/a%20b/%7Bc%7D/%zz?d%20e%3Cf%3E",
        "http://h\\a\\b/../%2e/c/..,         http://h:80/a/",
        "' http://h/a\r\nb?\n',              http://h:80/ab?",
        "http://10.0.0.1.example.com/,       http://10.0.0.1.example.com:80/",
    })
    void aUrlIsNormalised(String url, String normal) {
        assertThat(Destination.parse("url", url)).hasToString(normal);
    }

    @ParameterizedTest
    @NullAndEmptySource
    @ValueSource(
            strings = {
                "example.com",
                "localhost:3000/x",
                "/path",
                "ftp://example.com",
                "file:///etc/hosts",
                "http://",
                "http:///x",
                "http://:80",
                "http://u:hunter2@",
                "http://example.com:0",
                "http://example.com:65536",
                "http://example.com:x",
                "http://example.com:99999999999",
                "http://u:hunter2@exa mple.com",
                "http://u:hunter2 x@example.com",
                "http://example.com/\ud83d",
                "http://a..b/",
                "http://1.2.3.256/",
                "http://example.1/",
                "http://[fe80::1%25eth0]/",
                "http://a\u200db/",
                "http://[::1",
                "https://web_1/",
                "http://a,b/",
                "http://a%2F/"
            })
    void aBadUrlIsRefusedByFieldWithoutRepeatingItsPassword(String url) {
        assertThatThrownBy(() -> Destination.parse("input.url", url))
                .isInstanceOf(Refusal.class)
                .hasMessageStartingWith("input.url ")
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @CsvSource({
        "d,                   http://example.com:80/a/d",
        "../d?e,              http://example.com:80/d?e",
        "?page=2,             http://example.com:80/a/b?page=2",
        "/my file|1,          http://example.com:80/my%20file%7C1",
        "/cafÃ©,              http://example.com:80/caf%C3%A9",
        "/café?é,             http://example.com:80/caf%E9?%E9",
        "../../../d,          http://example.com:80/d",
        "'#top',              http://example.com:80/a/b?c",
        "HTTP:d,              http://example.com:80/a/d",
        "//faÃ\u009f.de,      http://xn--fa-hia.de:80/",
        "//other.example/x,   http://other.example:80/x",
        "https://example.com, https://example.com:443/",
    })
    void aLocationIsResolvedAsABrowserWould(String location, String next) {
        assertThat(Destination.parse("url", "http://example.com/a/b?c").follow(location))
                .hasToString(next);
    }

    @ParameterizedTest
    @CsvSource({"ann:a%40b+c, ann:a@b+c", "token, token:", "token%3Ax, token:x:"})
    void userAndPasswordBecomeBasicAuthorization(String userInfo, String pair) {
        assertThat(Destination.parse("url", "http://" + userInfo + "@example.com")
                        .authorization())
                .isEqualTo("Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8)));
    }
}
