# A patch for the StatefulSet and the Deployment alike. Each brings the volume named data.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sluice
spec:
  template:
    metadata:
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8080"
        prometheus.io/path: /q/metrics
    spec:
      # A preStop pause of 5 s, sluice.drain of 25 s, and a margin.
      terminationGracePeriodSeconds: 40
      # Makes the pause container process 1, which reaps the orphans of commands. Sluice would not.
      shareProcessNamespace: true
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        # Otherwise each mount would open the private data folder to the group.
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: sluice
          image: sluice:1.0.0
          args: [-Xmx128m]
          env:
            - name: SLUICE_TOKEN
              valueFrom:
                secretKeyRef:
                  name: sluice
                  key: token
          ports:
            - name: http
              containerPort: 8080
          volumeMounts:
            - name: data
              mountPath: /var/lib/sluice
          # No CPU limit: throttling would delay lease renewals and probes.
          resources:
            requests:
              cpu: 250m
              memory: 128Mi
            limits:
              memory: 384Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          startupProbe:
            httpGet:
              path: /q/health/started
              port: http
            periodSeconds: 1
            failureThreshold: 120
          livenessProbe:
            httpGet:
              path: /q/health/live
              port: http
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 3
          readinessProbe:
            httpGet:
              path: /q/health/ready
              port: http
            periodSeconds: 3
            timeoutSeconds: 3
            failureThreshold: 2
