# As ../postgres, with one more replica for each 1,000 queued jobs. It needs the external metric sluice_jobs_queued,
# which this rule of the Prometheus Adapter serves:
#
#   externalRules:
#     - seriesQuery: sluice_jobs{state="queued"}
#       resources:
#         overrides:
#           namespace: {resource: namespace}
#       name:
#         as: sluice_jobs_queued
#       metricsQuery: sum(max by (queue) (sluice_jobs{state="queued",<<.LabelMatchers>>}))
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../postgres
patches:
  - target:
      kind: HorizontalPodAutoscaler
    patch: |
      - op: add
        path: /spec/metrics/-
        value:
          type: External
          external:
            metric:
              name: sluice_jobs_queued
            target:
              type: AverageValue
              averageValue: "1000"
