# What both stores share: the namespace, the Service, and the pod.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
namespace: sluice
resources:
  - namespace.yaml
  - service.yaml
patches:
  - path: pod.yaml
    target:
      kind: StatefulSet|Deployment
