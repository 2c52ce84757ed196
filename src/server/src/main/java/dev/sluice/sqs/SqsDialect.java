package dev.sluice.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.access.AccessToken;
import dev.sluice.access.AccessTokens;
import dev.sluice.access.Dialect;
import dev.sluice.access.Scope;
import dev.sluice.job.json.Json;
import dev.sluice.settings.BasePath;
import dev.sluice.settings.ServerSettings;
import io.netty.handler.codec.DateFormatter;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.smallrye.mutiny.Uni;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.Date;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;

/** The way in: it tells SQS's requests from others, checks their signature and scope, and writes the answer. */
@Singleton
class SqsDialect implements Dialect {
    private static final Logger LOG = Logger.getLogger(SqsDialect.class);
    private static final String TARGET = "X-Amz-Target";
    private static final String TARGET_PREFIX = "AmazonSQS.";
    private static final String JSON = "application/x-amz-json-1.0";
    private static final Pattern PATHS = Pattern.compile("/(\\d{12}/[^/]+/?)?");
    private static final String UPDATE_THE_SDK = """
            <?xml version="1.0"?>
            <ErrorResponse xmlns="http://queue.amazonaws.com/doc/2012-11-05/"><Error><Type>Sender</Type>\
            <Code>AWS.SimpleQueueService.UnsupportedOperation</Code><Message>This service speaks SQS's JSON protocol, \
            and not the older query protocol. Please update the AWS SDK to a release from 2024 or later.\
            </Message></Error></ErrorResponse>
            """;

    /** Empty while the dialect is off. */
    private final String account;

    private final String prefix;
    private final AccessTokens tokens;
    private final Actions actions;

    SqsDialect(ServerSettings settings, AccessTokens tokens, Actions actions) {
        this.tokens = tokens;
        this.actions = actions;
        prefix = BasePath.of(settings).prefix();
        account = settings.sqs().account().orElse("");
        if (!account.isEmpty() && !Call.isAccount(account)) {
            throw new ConfigurationException(
                    "sluice.sqs.account must be twelve digits, such as 000000000000, not \"" + account + "\"");
        }
    }

    @Override
    public boolean speaks(RoutingContext route) {
        HttpServerRequest request = route.request();
        if (account.isEmpty()
                || !PATHS.matcher(requireNonNullElse(request.path(), "")).matches()) {
            return false;
        }
        return HttpMethod.POST.equals(request.method()) || ("&" + request.query()).contains("&Action=");
    }

    @Override
    public Uni<Void> answer(RoutingContext route, byte[] body) {
        HttpServerRequest request = route.request();
        String target = request.getHeader(TARGET);
        if (target == null
                && !String.valueOf(request.getHeader(HttpHeaders.CONTENT_TYPE)).contains("json")) {
            route.response().putHeader("x-amzn-query-error", Code.UNSUPPORTED_OPERATION.queryCode + ";Sender");
            send(route, 400, "text/xml", UPDATE_THE_SDK.getBytes(UTF_8));
            return Uni.createFrom().voidItem();
        }
        AccessToken token = tokens.isEmpty() ? AccessToken.ANYONE : Signature.signer(request, body, prefix, tokens);
        String name =
                target != null && target.startsWith(TARGET_PREFIX) ? target.substring(TARGET_PREFIX.length()) : "";
        Actions.Action action = actions.named(name);
        if (!token.hasAny(action.scopes())) {
            String scopes = action.scopes().stream().map(Scope::toString).collect(Collectors.joining(" or "));
            throw Code.ACCESS_DENIED.error("The token " + token + " lacks the scope " + scopes + ".");
        }
        Fields fields = new Fields(
                body.length == 0
                        ? Fields.object()
                        : Fields.parse(body).orElseThrow(() -> SqsError.invalid("The body must be a JSON object.")));
        String region = Signature.of(request).map(Signature::region).orElse("us-east-1");
        return action.run()
                .apply(new Call(fields, token, endpoint(request), account, region))
                .invoke(answer -> {
                    if (action.isChangeByHand() && !tokens.isEmpty()) {
                        LOG.infof("Token %s: SQS %s %s", token, name, subject(fields));
                    }
                    send(route, 200, JSON, Json.write(answer).bytes());
                })
                .replaceWithVoid();
    }

    @Override
    public void refuse(RoutingContext route, Throwable failure) {
        SqsError error = SqsError.of(failure);
        Code code = error.code;
        ObjectNode body =
                Fields.object().put("__type", "com.amazonaws.sqs#" + code.type).put("message", error.getMessage());
        if (!route.response().headWritten()) {
            route.response()
                    .putHeader("x-amzn-query-error", code.queryCode + (code.status < 500 ? ";Sender" : ";Receiver"));
            send(route, code.status, JSON, Json.write(body).bytes());
        }
    }

    private String endpoint(HttpServerRequest request) {
        String scheme = "https".equals(request.getHeader("X-Forwarded-Proto")) ? "https" : request.scheme();
        return scheme + "://" + request.authority() + prefix;
    }

    /** As JSON, so that it stays on one line of the log. */
    private static JsonNode subject(Fields fields) {
        return ((ObjectNode) fields.json()).retain("QueueName", "QueueUrl", "SourceArn", "TaskHandle");
    }

    private static void send(RoutingContext route, int status, String type, byte[] body) {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        route.response()
                .setStatusCode(status)
                .putHeader(HttpHeaders.CONTENT_TYPE, type)
                // An SDK whose signature is refused as too old sets its clock by it.
                .putHeader(HttpHeaders.DATE, DateFormatter.format(Date.from(Instant.now())))
                .putHeader("x-amzn-RequestId", new UUID(random.nextLong(), random.nextLong()).toString())
                .end(Buffer.buffer(body));
    }
}
