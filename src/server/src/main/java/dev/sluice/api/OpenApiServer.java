package dev.sluice.api;

import dev.sluice.settings.BasePath;
import dev.sluice.settings.ServerSettings;
import io.quarkus.smallrye.openapi.OpenApiFilter;
import io.smallrye.config.SmallRyeConfig;
import org.eclipse.microprofile.config.ConfigProvider;
import org.eclipse.microprofile.openapi.OASFactory;
import org.eclipse.microprofile.openapi.OASFilter;
import org.eclipse.microprofile.openapi.models.OpenAPI;

/** Says in the OpenAPI document under which path a proxy serves its routes. */
@OpenApiFilter(stages = OpenApiFilter.RunStage.RUNTIME_STARTUP)
public class OpenApiServer implements OASFilter {

    @Override
    public void filterOpenAPI(OpenAPI document) {
        ServerSettings settings =
                ConfigProvider.getConfig().unwrap(SmallRyeConfig.class).getConfigMapping(ServerSettings.class);
        String prefix = BasePath.of(settings).prefix();
        if (!prefix.isEmpty()) {
            document.addServer(OASFactory.createServer().url(prefix));
        }
    }
}
