package dev.sluice.job;

import static dev.sluice.job.Samples.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.job.json.RawJson;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MasksTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            http://u:pw@h/p                       | http://u:***@h/p
            https://:pw@h                         | https://:***@h
            http://u:p:w@d@h:8080/                | http://u:***@h:8080/
            from http://a:1@x to http://b:$2@y    | from http://a:***@x to http://b:***@y
            https://sk_live_abc@h/                | https://***@h/
            https://sk_live_abc:@h/               | https://***@h/
            https://key:X@h/                      | https://***@h/
            https://ghp_abc:x-oauth-basic@h/      | https://***@h/
            https://0123456789abcdef0123:pw@h/    | https://***@h/
            http://$1:pw@h/                       | http://$1:***@h/
            http://h:8080/mail/a@b                | http://h:8080/mail/a@b
            http://h:8080?to=a@b                  | http://h:8080?to=a@b
            a@b, http://u:pw@h/c@d and e@f        | a@b, http://u:***@h/c@d and e@f
            http://h/?access_token=a.b&page=2&sig=c%2B | http://h/?access_token=***&page=2&sig=***
            http://h?X-Amz-Signature=a&apiKey=b&code=c | http://h?X-Amz-Signature=***&apiKey=***&code=***
            http://h/a;jsessionid=1#id_token=a    | http://h/a;jsessionid=***#id_token=***
            http://h/?to=%2Fa%3Ftoken%3Db&n=1     | http://h/?to=%2Fa%3Ftoken%3D***&n=1
            </a?auth[key]=b>; rel=next            | </a?auth[key]=***>; rel=next
            http://h/?sig=a: row 3 is wrong       | http://h/?sig=***: row 3 is wrong
            http://h/?keyword=a&author=b&zip_code=1&token= | http://h/?keyword=a&author=b&zip_code=1&token=
            """)
    void onlyTheCredentialsOfAUrlAreHidden(String text, String shown) {
        assertThat(Masks.urls(text)).isEqualTo(shown);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"secret":"whsec_abc"}                            | {"secret":"***"}
            {"s\\u0065cret":"whsec_abc"}                      | {"secret":"***"}
            {"url":"http://u:pw@h/"}                          | {"url":"http://u:***@h/"}
            {"url":"http://h/?token=a b.&n=1"}                | {"url":"http://h/?token=***&n=1"}
            { "url" : "http://h/?n=1" }                       | { "url" : "http://h/?n=1" }
            {"url":"http:\\/\\/u:pw@h"}                       | {"url":"http://u:***@h"}
            {"urls":["http://u:pw@h/","http://h/"]}           | {"urls":["http://u:***@h/","http://h/"]}
            {"headers":{"X-Key":"k","CONTENT-type":"a/b"}}    | {"headers":{"X-Key":"***","CONTENT-type":"a/b"}}
            {"headers":{"Accept":"a/b","X.Accept":"k"}}       | {"headers":{"Accept":"a/b","X.Accept":"***"}}
            {"secret":null,"body":{"z": 1.10, "secret": 1e4}} | {"secret":null,"body":{"z": 1.10, "secret": 1e4}}
            ["secret"]                                        | ["secret"]
            """)
    void credentialsOfAnInputAreHiddenAndTheRestIsUntouched(String input, String shown) {
        assertThat(Masks.input(json(input))).hasToString(shown);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"secret":"s"}                | input.secret
            {"url":"http://u:pw@h/"}      | input.url
            {"url":"http://key@h/"}       | input.url
            {"url":"http://h/?sig=s&n=1"} | input.url
            {"secret":["s"]}              | input.secret
            {"urls":["http://u:pw@h/"]}   | input.urls
            {"headers":{"X-Key":"k"}}     | input.headers.X-Key
            """)
    void inputCopiedFromAReadIsRefused(String input, String field) {
        assertThatThrownBy(() -> Masks.refuseMasked(Masks.input(json(input))))
                .isInstanceOf(Refusal.class)
                .hasMessageStartingWith(field + " holds the mask");
    }

    @Test
    void starsThatNoReadPutThereAreAccepted() {
        RawJson input =
                json("{\"url\":\"http://h/***\",\"headers\":{\"Accept\":\"***\",\"X\":\"a***\"},\"body\":\"***\"}");

        assertThatCode(() -> Masks.refuseMasked(input)).doesNotThrowAnyException();
    }
}
