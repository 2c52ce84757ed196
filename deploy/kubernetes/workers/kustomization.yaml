# An example: workers of your own for the queue named images, beside any of the other variants.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: sluice
resources:
  - deployment.yaml
  - autoscaler.yaml
