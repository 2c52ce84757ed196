package dev.sluice.spring;

import dev.sluice.client.Sluice;
import dev.sluice.embedded.MicrometerMonitor;
import dev.sluice.embedded.TestSluice;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Sluice's beans. What needs a library that the application may lack is in a class of its own. */
@AutoConfiguration
public class SluiceAutoConfiguration {
    @Bean
    SluiceLifecycle sluiceLifecycle(ConfigurableApplicationContext context) {
        return new SluiceLifecycle(context);
    }

    @Bean(destroyMethod = "")
    @ConditionalOnProperty(name = "sluice.store", havingValue = "test")
    TestSluice testSluice(SluiceLifecycle lifecycle) {
        return (TestSluice) lifecycle.sluice;
    }

    @Bean(destroyMethod = "")
    @ConditionalOnMissingBean
    Sluice sluice(SluiceLifecycle lifecycle) {
        return lifecycle.sluice;
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "io.micrometer.core.instrument.MeterRegistry")
    static class Metrics {
        @Bean
        MicrometerMonitor sluiceMonitor() {
            return new MicrometerMonitor();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.actuate.health.HealthIndicator")
    static class HealthInBoot3 {
        @Bean
        HealthIndicator sluiceHealthIndicator(SluiceLifecycle lifecycle) {
            return () -> Health.status(lifecycle.status()).build();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.health.contributor.HealthIndicator")
    static class HealthInBoot4 {
        @Bean
        org.springframework.boot.health.contributor.HealthIndicator sluiceHealthIndicator(SluiceLifecycle lifecycle) {
            return () -> org.springframework.boot.health.contributor.Health.status(lifecycle.status())
                    .build();
        }
    }
}
