package dev.sluice.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Properties;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.Driver;

class PostgresUrlTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgres://u:p%40ss%2Fw%3F%25+%C3%A9&=@db/jobs      | password         | p@ss/w?%+é&=
            postgres://u:p@s:s#@db/jobs                         | password         | p@s:s#
            postgresql://me%40host@db:6432/jobs                 | user             | me@host
            postgresql://db/jobs?user=u&password=a+b            | password         | a+b
            postgresql://db/my%20jobs                           | PGDBNAME         | my jobs
            postgres://u@db                                     | PGDBNAME         | u
            postgres://u@[::1]:5433/jobs                        | PGPORT           | 5433
            postgres://u@db/jobs?sslmode=require                | sslmode          | require
            postgres://u@db/jobs?sslrootcert=%2Fca.pem          | sslrootcert      | /ca.pem
            postgres://u@db/jobs?channel_binding=require        | channelBinding   | require
            postgres://u@a:1,b:2/jobs                           | PGHOST           | a,b
            postgres://u@a,b/jobs                               | targetServerType | primary
            jdbc:postgresql://a,b/jobs                          | targetServerType | primary
            jdbc:postgresql://a,b/jobs?targetServerType=any     | targetServerType | any
            """)
    void theDriverReadsWhatLibpqWould(String url, String property, String value) {
        Properties read = Driver.parseURL(PostgresUrl.toJdbc(url).orElseThrow(), null);

        assertThat(read.getProperty(property)).isEqualTo(value);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "db:5432/jobs",
                "mysql://db/jobs",
                "postgres://u:100%@db/jobs",
                "postgres://u:a/b@db/jobs",
                "postgres://u:1/b@db/jobs",
                "postgres://db:port/jobs"
            })
    void whatCouldBeMisreadIsRefused(String url) {
        assertThat(PostgresUrl.toJdbc(url)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql://db:5432/jobs",
                "jdbc:postgresql://db:5432/jobs?user=sluice&password=hunter@2",
                "jdbc:postgresql://sluice:hunter2@db:5432/jobs",
                "postgres://sluice:hunter2@db:5432/jobs?sslmode=require"
            })
    void theDatabaseIsNamedWithoutItsPassword(String url) {
        assertThat(PostgresUrl.toJdbc(url).map(PostgresUrl::describe)).contains("db:5432/jobs");
    }
}
