# The rest of the pod is in ../common/pod.yaml.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: sluice
spec:
  # A second replica would be a second, separate queue. For more, use ../postgres.
  replicas: 1
  serviceName: sluice
  selector:
    matchLabels:
      app.kubernetes.io/name: sluice
  template:
    metadata:
      labels:
        app.kubernetes.io/name: sluice
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 10Gi
