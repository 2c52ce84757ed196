# A worker opens no port, so it has no Service and no probe. The autoscaler sets the number of replicas.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: image-worker
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: image-worker
  template:
    metadata:
      labels:
        app.kubernetes.io/name: image-worker
    spec:
      # At SIGTERM a worker finishes what it can, and releases the rest.
      terminationGracePeriodSeconds: 60
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: worker
          # Your program.
          image: image-worker:1.0.0
          env:
            - name: SLUICE_URL
              value: http://sluice:8080
            # The secret of a named token with the scope work.
            - name: SLUICE_TOKEN
              valueFrom:
                secretKeyRef:
                  name: image-worker
                  key: token
          resources:
            requests:
              cpu: 500m
              memory: 256Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
