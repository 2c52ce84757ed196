# The rest of the pod is in ../common/pod.yaml. The autoscaler sets the number of replicas.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sluice
spec:
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  selector:
    matchLabels:
      app.kubernetes.io/name: sluice
  template:
    metadata:
      labels:
        app.kubernetes.io/name: sluice
    spec:
      containers:
        - name: sluice
          env:
            - name: SLUICE_STORE
              value: postgres
            - name: SLUICE_POSTGRES_URL
              valueFrom:
                secretKeyRef:
                  name: sluice-postgres
                  key: url
            - name: SLUICE_POSTGRES_USER
              valueFrom:
                secretKeyRef:
                  name: sluice-postgres
                  key: user
            - name: SLUICE_POSTGRES_PASSWORD
              valueFrom:
                secretKeyRef:
                  name: sluice-postgres
                  key: password
          lifecycle:
            # From SIGTERM on, submits get 503. The pause lets the Service stop sending them here first.
            preStop:
              sleep:
                seconds: 5
      volumes:
        # Only the sources of running reports.
        - name: data
          emptyDir: {}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: sluice
