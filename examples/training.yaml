# Two workers, each with two GPUs of its own, share one network link with their coordinator.
#   dra-core plan examples/training.yaml --schedule
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: two-gpus}
spec:
  spec:
    devices:
      requests:
      - name: gpus
        exactly: {deviceClassName: gpu.example.com, count: 2}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: fabric}
spec:
  devices:
    requests:
    - name: link
      exactly: {deviceClassName: nic.example.com}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: worker}
spec:
  replicas: 2
  selector:
    matchLabels: {app: worker}
  template:
    metadata:
      labels: {app: worker}
    spec:
      resourceClaims:
      - {name: gpus, resourceClaimTemplateName: two-gpus}  # A claim is generated for each pod.
      - {name: net, resourceClaimName: fabric}             # All pods share this one.
      containers:
      - name: train
        image: example.com/train:1
        resources:
          claims: [{name: gpus}, {name: net}]
---
apiVersion: v1
kind: Pod
metadata: {name: coordinator}
spec:
  resourceClaims:
  - {name: net, resourceClaimName: fabric}
  containers:
  - name: coordinate
    image: example.com/train:1
    resources:
      claims: [{name: net}]
