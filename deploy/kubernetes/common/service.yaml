apiVersion: v1
kind: Service
metadata:
  name: sluice
  labels:
    app.kubernetes.io/name: sluice
spec:
  selector:
    app.kubernetes.io/name: sluice
  ports:
    - name: http
      port: 8080
      targetPort: http
