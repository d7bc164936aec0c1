# Two replicas of `dra-core run`, one of which leads. Apply rbac.yaml first.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: dra-core
  namespace: dra-core
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: dra-core}
  template:
    metadata:
      labels: {app.kubernetes.io/name: dra-core}
    spec:
      serviceAccountName: dra-core
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: dra-core}
      containers:
        - name: controller
          # None is published. Use any Python image in which dra-core[kubernetes,metrics] is installed.
          image: registry.example.com/dra-core:0.1.0
          command: [dra-core, run]
          args:
            - --leader-elect
            - --leader-elect-resource-namespace=dra-core
            - --listen=0.0.0.0:8080
          ports:
            - {name: http, containerPort: 8080}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            initialDelaySeconds: 10
          readinessProbe:
            httpGet: {path: /readyz, port: http}
          resources:
            requests: {cpu: 100m, memory: 256Mi}  # It caches every pod and claim, so memory grows with the cluster.
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
