apiVersion: apps/v1
kind: Deployment
metadata: { name: woundgauge-triton }
spec:
  selector:
    matchLabels: { app: woundgauge-triton }
  template:
    metadata:
      labels: { app: woundgauge-triton }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      initContainers:
        - name: models
          image: woundgauge:0.1.0 # the gateway's, so that both have one bundle
          args: [triton, repository, /models, --target, gpu]
          resources:
            requests: { cpu: 500m, memory: 512Mi }
            limits: { cpu: "1", memory: 1Gi }
          securityContext: &confined
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: models, mountPath: /models }
      containers:
        - name: triton
          image: nvcr.io/nvidia/tritonserver:26.01-py3
          args: [tritonserver, --model-repository=/models, --disable-auto-complete-config]
          env:
            - { name: HOME, value: /tmp }
          ports:
            - { name: http, containerPort: 8000 }
            - { name: grpc, containerPort: 8001 }
            - { name: metrics, containerPort: 8002 }
          startupProbe: # TensorRT builds its engines first
            httpGet: { path: /v2/health/ready, port: http }
            periodSeconds: 5
            failureThreshold: 360
          livenessProbe:
            httpGet: { path: /v2/health/live, port: http }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /v2/health/ready, port: http }
            periodSeconds: 2
            timeoutSeconds: 2
          resources:
            requests: { cpu: "2", memory: 8Gi }
            limits: { cpu: "4", memory: 12Gi, nvidia.com/gpu: 1 }
          securityContext: *confined
          volumeMounts:
            - { name: models, mountPath: /models, readOnly: true }
            - { name: tmp, mountPath: /tmp }
            - { name: shm, mountPath: /dev/shm }
      volumes:
        - { name: models, emptyDir: {} }
        - { name: tmp, emptyDir: {} }
        - { name: shm, emptyDir: { medium: Memory, sizeLimit: 1Gi } }
---
apiVersion: v1
kind: Service
metadata: { name: woundgauge-triton }
spec:
  clusterIP: None
  selector: { app: woundgauge-triton }
  ports:
    - { name: grpc, port: 8001, targetPort: grpc }
    - { name: metrics, port: 8002, targetPort: metrics }
---
# Triton knows no callers, so only the gateway may reach it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: woundgauge-triton }
spec:
  podSelector:
    matchLabels: { app: woundgauge-triton }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels: { app: woundgauge-gateway }
      ports: [{ port: 8001 }]
    - from:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: monitoring }
      ports: [{ port: 8002 }]
---
# Needs a custom metrics adapter that serves each pod's nv_inference_pending_request_count.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: woundgauge-triton }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: woundgauge-triton }
  minReplicas: 2
  maxReplicas: 4
  metrics:
    - type: Pods
      pods:
        metric: { name: nv_inference_pending_request_count }
        target: { type: AverageValue, averageValue: "4" }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: woundgauge-triton }
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: woundgauge-triton }
