# The native binary. From the project's root: docker build -f deploy/docker/Dockerfile -t sluice:1.0.0 .

FROM maven:3.9-eclipse-temurin-17 AS maven

FROM quay.io/quarkus/ubi9-quarkus-mandrel-builder-image:jdk-25 AS build
USER root
COPY --from=maven /usr/share/maven /usr/share/maven
WORKDIR /project
COPY . .
RUN --mount=type=cache,target=/root/.m2 /usr/share/maven/bin/mvn -B -Dnative -Dquick -Dmaven.test.skip package

FROM quay.io/quarkus/ubi9-quarkus-micro-image:2.0
RUN mkdir -p /var/lib/sluice && chown 10001:10001 /var/lib/sluice
COPY --from=build /project/target/sluice-runner /usr/local/bin/sluice-runner
USER 10001:10001
# With this host, Sluice starts only when it is given SLUICE_TOKEN.
ENV QUARKUS_HTTP_HOST=0.0.0.0 SLUICE_DATA_DIR=/var/lib/sluice/data
VOLUME /var/lib/sluice
EXPOSE 8080
ENTRYPOINT ["/usr/local/bin/sluice-runner"]
