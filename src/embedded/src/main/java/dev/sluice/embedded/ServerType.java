package dev.sluice.embedded;

import dev.sluice.job.Payload;
import dev.sluice.job.Policy;
import dev.sluice.job.Refusal;
import dev.sluice.job.json.RawJson;
import dev.sluice.service.request.BuiltInType;
import dev.sluice.service.request.CallbackJobs;
import java.util.List;

/**
 * A type that only a server runs, and so only a server can check. An application still has to know of it: no handler may
 * take its name, and a job that came through a server may have a callback to make when it ends here.
 */
record ServerType(String name, Policy policy) implements BuiltInType {
    static final List<ServerType> ALL = List.of(
            new ServerType("http", CallbackJobs.POLICY),
            new ServerType("fetch", Policy.NONE),
            new ServerType("report", Policy.NONE),
            new ServerType("command", Policy.NONE));

    @Override
    public Traits check(Payload payload) {
        throw new Refusal(
                Refusal.Reason.NEEDS_SERVER,
                (name.equals("http") ? "an http job or a callback" : "a " + name + " job")
                        + " needs Sluice's server; submit it to one, or set sluice.url");
    }

    @Override
    public Traits traits(RawJson input) {
        return Traits.NONE;
    }
}
