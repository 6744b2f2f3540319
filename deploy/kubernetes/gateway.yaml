apiVersion: apps/v1
kind: Deployment
metadata: { name: woundgauge-gateway }
spec:
  selector:
    matchLabels: { app: woundgauge-gateway }
  template:
    metadata:
      labels: { app: woundgauge-gateway }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # a Service named woundgauge would set WOUNDGAUGE_PORT
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: gateway
          image: woundgauge:0.1.0
          env:
            - { name: WOUNDGAUGE_TLS_CERT, value: /secrets/tls/tls.crt }
            - { name: WOUNDGAUGE_TLS_KEY, value: /secrets/tls/tls.key }
            - { name: WOUNDGAUGE_KEYS, value: /secrets/keys }
            # Headless: the gateway takes each of its addresses in turn.
            - { name: WOUNDGAUGE_TRITON, value: "woundgauge-triton:8001" }
            # A NetworkPolicy guards this link. If the pods' network is not encrypted, use TLS.
            - { name: WOUNDGAUGE_TRITON_PLAINTEXT, value: "true" }
          ports:
            - { name: grpc, containerPort: 50051 }
            - { name: metrics, containerPort: 9464 }
          # Over HTTPS, since Kubernetes' gRPC probe speaks no TLS.
          startupProbe:
            httpGet: { path: /healthz, port: metrics, scheme: HTTPS }
            periodSeconds: 1
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /healthz, port: metrics, scheme: HTTPS }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: metrics, scheme: HTTPS }
            periodSeconds: 2
            timeoutSeconds: 2
          lifecycle:
            preStop:
              sleep: { seconds: 5 } # until the Service has stopped sending calls
          resources:
            requests: { cpu: "2", memory: 1Gi }
            limits: { cpu: "4", memory: 6Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tls, mountPath: /secrets/tls, readOnly: true }
            - { name: keys, mountPath: /secrets/keys, readOnly: true }
      volumes:
        - { name: tls, secret: { secretName: woundgauge-tls } }
        - { name: keys, secret: { secretName: woundgauge-keys } }
---
apiVersion: v1
kind: Service
metadata: { name: woundgauge-gateway }
spec:
  selector: { app: woundgauge-gateway }
  ports:
    - { name: grpc, port: 50051, targetPort: grpc }
    - { name: metrics, port: 9464, targetPort: metrics }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: woundgauge-gateway }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: woundgauge-gateway }
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 70 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: woundgauge-gateway }
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: woundgauge-gateway }
