# Pods that wait: one names a template that does not exist, and 300 share a claim that has room for 256.
#   dra-core plan examples/waiting.yaml --schedule
apiVersion: v1
kind: Pod
metadata: {name: notebook}
spec:
  resourceClaims:
  - {name: gpu, resourceClaimTemplateName: small-gpu}
  containers:
  - name: notebook
    image: example.com/notebook:1
    resources:
      claims: [{name: gpu}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: shared-gpu}
spec:
  devices:
    requests:
    - name: gpu
      exactly: {deviceClassName: gpu.example.com}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: inference}
spec:
  replicas: 300
  selector:
    matchLabels: {app: inference}
  template:
    metadata:
      labels: {app: inference}
    spec:
      resourceClaims:
      - {name: gpu, resourceClaimName: shared-gpu}
      containers:
      - name: serve
        image: example.com/serve:1
        resources:
          claims: [{name: gpu}]
