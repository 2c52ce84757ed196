# Two or more replicas on a PostgreSQL that you provide.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - deployment.yaml
  - disruption-budget.yaml
  - autoscaler.yaml
components:
  - ../common
