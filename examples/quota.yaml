# A team may hold eight GPUs. Its job wants ten, so the fifth pod gets no claim.
#   dra-core quota examples/quota.yaml
apiVersion: v1
kind: ResourceQuota
metadata: {name: team, namespace: research}
spec:
  hard:
    gpu.example.com.deviceclass.resource.k8s.io/devices: 8
    requests.cpu: 64
    requests.memory: 256Gi
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: two-gpus, namespace: research}
spec:
  spec:
    devices:
      requests:
      - name: gpus
        exactly: {deviceClassName: gpu.example.com, count: 2}
---
apiVersion: batch/v1
kind: Job
metadata: {name: sweep, namespace: research}
spec:
  parallelism: 5
  template:
    spec:
      restartPolicy: Never
      resourceClaims:
      - {name: gpus, resourceClaimTemplateName: two-gpus}
      containers:
      - name: train
        image: example.com/train:1
        resources:
          requests: {cpu: 4, memory: 32Gi}
          claims: [{name: gpus}]
