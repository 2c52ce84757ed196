apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: sluice
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: sluice
  minReplicas: 2
  maxReplicas: 6
  metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: AverageValue
          averageValue: 700m
