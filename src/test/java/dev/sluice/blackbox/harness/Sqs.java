package dev.sluice.blackbox.harness;

import dev.sluice.testkit.Store;
import dev.sluice.testkit.Waits;
import java.net.URI;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.SqsClientBuilder;

/**
 * Services that speak SQS, and AWS clients for them. A client always has its endpoint, region and credentials given,
 * so that it looks for none of them elsewhere.
 */
public final class Sqs {
    public static final String ACCOUNT = "000000000000";
    public static final String SECRET = "the-admins-secret";

    // Guarded by the class.
    private static final Map<Store, List<Service>> SHARED = new EnumMap<>(Store.class);

    private Sqs() {}

    /** Beside the admin's token it has "sender", which may only submit to the queue "orders". */
    public static Setup on(Store store) {
        return Service.on(store)
                .heap("384m")
                .with("sluice.sqs.account", ACCOUNT)
                .with("sluice.token", SECRET)
                .with("sluice.tokens.sender.secret", "the-senders-secret")
                .with("sluice.tokens.sender.scopes", "submit")
                .with("sluice.tokens.sender.queues", "orders");
    }

    /** As {@link Shared}: two replicas on PostgreSQL, and one service on the other stores. */
    public static synchronized List<Service> shared(Store store) {
        List<Service> replicas = SHARED.computeIfAbsent(store, first -> {
            Setup setup = on(store);
            return store == Store.POSTGRES ? List.of(setup.launch(), setup.launch()) : List.of(setup.launch());
        });
        replicas.forEach(Service::awaitReady);
        return replicas;
    }

    public static SqsClient client(Client service) {
        return builder(service.url(""), "sluice", SECRET).build();
    }

    public static SqsClientBuilder builder(String endpoint, String accessKey, String secret) {
        return SqsClient.builder()
                .endpointOverride(URI.create(endpoint))
                .region(Region.EU_WEST_1)
                .defaultsMode(DefaultsMode.STANDARD)
                .httpClientBuilder(UrlConnectionHttpClient.builder())
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create(accessKey, secret)));
    }

    /** For a program that uses an AWS SDK. */
    public static Map<String, String> environment(Client service) {
        return Map.of(
                "SQS_ENDPOINT",
                service.url(""),
                "BROKER_URL",
                "sqs://sluice:" + SECRET + "@127.0.0.1:" + service.port(),
                "AWS_ACCESS_KEY_ID",
                "sluice",
                "AWS_SECRET_ACCESS_KEY",
                SECRET,
                "AWS_REGION",
                "eu-west-1",
                "AWS_DEFAULT_REGION",
                "eu-west-1",
                "AWS_EC2_METADATA_DISABLED",
                "true",
                "AWS_ENDPOINT_URL",
                service.url(""),
                "PYTHONPATH",
                "src/test/sqs/python",
                "PATIENCE",
                Long.toString(Waits.PATIENCE.toSeconds()));
    }

    public static String newName() {
        return "q" + UUID.randomUUID();
    }
}
