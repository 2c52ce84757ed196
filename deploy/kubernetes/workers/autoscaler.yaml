# One worker for each 20 jobs that are queued or running. By queued jobs alone, it would stop workers that are busy.
# Suspended jobs need no worker, and do not count. Those queued behind one in a key's order do.
# This rule of the Prometheus Adapter serves the metric:
#
#   externalRules:
#     - seriesQuery: sluice_jobs{state="queued"}
#       resources:
#         overrides:
#           namespace: {resource: namespace}
#       name:
#         as: sluice_jobs_due
#       metricsQuery: sum(max by (queue, state) (sluice_jobs{state=~"queued|running",<<.LabelMatchers>>}))
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: image-worker
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: image-worker
  minReplicas: 1
  maxReplicas: 20
  metrics:
    - type: External
      external:
        metric:
          name: sluice_jobs_due
          selector:
            matchLabels:
              queue: images
        target:
          type: AverageValue
          averageValue: "20"
